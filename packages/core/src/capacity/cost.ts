import { amount } from './amounts.ts';
import { PRICES, type Prices } from './prices.ts';

const HOURS_A_MONTH = 730;
const GB = 1024 ** 3;

/** What storage billing adds to each item and index entry; a global table adds more. */
export function storedBytes(itemBytes: number, regions: number): number {
  return itemBytes + 100 + (regions > 1 ? 48 : 0);
}

export interface Rates {
  readonly read: number;
  readonly write: number;
}

export interface Pricing {
  readonly billing: 'on-demand' | 'provisioned';
  readonly tableClass: 'standard' | 'infrequentAccess';
}

/** Units a second. Fixed capacity is both its own `min` and `max`. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** What one table asks of DynamoDB. */
export interface Demand {
  /** Mean units a second: of the table with its local indexes, and of each global index. */
  readonly rates: readonly Rates[];
  readonly bytes: number;
  /** Each one stores everything, and pays for every write. */
  readonly regions: number;
  /** Point-in-time recovery is on. */
  readonly recovery: boolean;
  /** How the model has it billed, with the bounds that it declares for the table and for each global index. */
  readonly declared?: Pricing & { readonly bounds?: Readonly<Record<keyof Rates, Bounds>> };
}

export interface CostOptions {
  /** How many times its mean the busiest moment is. Provisioned capacity is sized for it. The default is 1. */
  peak?: number | undefined;
  /** The share of provisioned capacity that the peak should use. The default is 0.7. */
  utilisation?: number | undefined;
  /** How many full on-demand backups are kept. */
  backupsKept?: number | undefined;
  /** Takes the free tier off. An account has only one, so the default is not to. */
  freeTier?: boolean | undefined;
}

/** A month's charges. */
export interface Bill {
  readonly reads: number;
  readonly writes: number;
  readonly storage: number;
  readonly backups: number;
  readonly total: number;
}

export interface Costs {
  readonly currency: string;
  readonly prices: string;
  /** Each way to pay, with provisioned capacity sized for the demand. */
  readonly choices: readonly (Pricing & Bill)[];
  /** The way that the model declares, or on demand in the standard class. */
  readonly declared: Bill;
}

/** The whole units to provision for a mean rate. */
export function capacityFor(rate: number, { peak = 1, utilisation = 0.7 }: CostOptions): number {
  // Rounding first keeps 21 / 0.7 from being 31.
  return Math.max(
    1,
    Math.ceil(Number(((rate * amount('peak', peak, 1)) / amount('utilisation', utilisation, 0.01, 1)).toPrecision(12))),
  );
}

function within(units: number, bounds: Bounds | undefined): number {
  return bounds ? Math.min(Math.max(units, bounds.min), bounds.max) : units;
}

function bill(
  demands: readonly Demand[],
  choose: (demand: Demand) => NonNullable<Demand['declared']>,
  options: CostOptions,
  prices: Prices,
): Bill {
  const free = { ...prices.free };
  const paid = (kind: keyof Prices['free'], used: number, isStandard: boolean): number => {
    const waived = options.freeTier && isStandard ? Math.min(used, free[kind]) : 0;
    free[kind] -= waived;
    return used - waived;
  };
  const sum = { reads: 0, writes: 0, storage: 0, backups: 0 };
  for (const demand of demands) {
    const { billing, tableClass, bounds } = choose(demand);
    const price = prices[tableClass];
    const isStandard = tableClass === 'standard';
    const { regions } = demand;
    for (const { read, write } of demand.rates) {
      if (billing === 'on-demand') {
        const millionSeconds = (HOURS_A_MONTH * 3600) / 1e6;
        sum.reads += read * millionSeconds * price.millionReadUnits;
        sum.writes += write * regions * millionSeconds * price.millionWriteUnits;
      } else {
        const reads = within(capacityFor(read / regions, options), bounds?.read) * regions;
        const writes = within(capacityFor(write, options), bounds?.write) * regions;
        sum.reads += paid('readCapacity', reads, isStandard) * HOURS_A_MONTH * price.readCapacityHour;
        sum.writes += paid('writeCapacity', writes, isStandard) * HOURS_A_MONTH * price.writeCapacityHour;
      }
    }
    const gigabytes = demand.bytes / GB;
    sum.storage += paid('storageGb', gigabytes * regions, isStandard) * price.storageGbMonth;
    sum.backups +=
      gigabytes *
      ((demand.recovery ? prices.recoveryGbMonth : 0) +
        amount('backupsKept', options.backupsKept ?? 0) * prices.backupGbMonth);
  }
  return { ...sum, total: sum.reads + sum.writes + sum.storage + sum.backups };
}

const CHOICES: readonly Pricing[] = [
  { billing: 'on-demand', tableClass: 'standard' },
  { billing: 'provisioned', tableClass: 'standard' },
  { billing: 'on-demand', tableClass: 'infrequentAccess' },
  { billing: 'provisioned', tableClass: 'infrequentAccess' },
];

/** The monthly cost of some tables, in a month of 730 hours. */
export function monthlyCosts(demands: readonly Demand[], options: CostOptions = {}, prices = PRICES): Costs {
  return {
    currency: prices.currency,
    prices: prices.source,
    choices: CHOICES.map((choice) => ({ ...choice, ...bill(demands, () => choice, options, prices) })),
    declared: bill(demands, (demand) => demand.declared ?? (CHOICES[0] as Pricing), options, prices),
  };
}
