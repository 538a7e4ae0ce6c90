import { invalidInput } from '../errors.ts';
import { MAX_ITEM_BYTES } from '../values/size.ts';
import { amount } from './amounts.ts';
import { type CostOptions, type Costs, capacityFor, monthlyCosts, type Rates, storedBytes } from './cost.ts';
import { partitionCount } from './partitions.ts';
import type { Prices } from './prices.ts';
import { type Consistency, readUnits, writeUnits } from './units.ts';

/** What a table or an index needs. */
export interface Sizing extends Rates {
  /** The capacity to provision for those mean rates. */
  readonly provision: Rates;
  readonly bytes: number;
  readonly partitions: number;
}

export function sizing({ read, write }: Rates, bytes: number, options: CostOptions, onDemand: boolean): Sizing {
  const provision = { read: capacityFor(read, options), write: capacityFor(write, options) };
  const peak = options.peak ?? 1;
  return {
    read,
    write,
    provision,
    bytes,
    partitions: partitionCount(
      { ...(onDemand ? { read: read * peak, write: write * peak } : provision), bytes },
      onDemand,
    ),
  };
}

export interface Calculation extends CostOptions {
  itemBytes: number;
  /** Items read a second, one at a time. */
  reads?: number | undefined;
  writes?: number | undefined;
  consistency?: Consistency | undefined;
  transactionalWrites?: boolean | undefined;
  /** How many items are stored. */
  items?: number | undefined;
  regions?: number | undefined;
  recovery?: boolean | undefined;
}

const CONSISTENCIES: readonly Consistency[] = ['eventual', 'strong', 'transactional'];

/** Capacity and cost for one size of item, with no model. */
export function calculate(input: Calculation, prices?: Prices): { sizing: Sizing; costs: Costs } {
  const { consistency = 'eventual', transactionalWrites = false, recovery = false } = input;
  if (!CONSISTENCIES.includes(consistency))
    throw invalidInput(`consistency must be one of ${CONSISTENCIES.join(', ')}`, { fields: ['consistency'] });
  const itemBytes = amount('itemBytes', input.itemBytes, 1, MAX_ITEM_BYTES);
  const regions = amount('regions', input.regions ?? 1, 1, 50);
  const rates = {
    read: amount('reads', input.reads ?? 0) * readUnits(itemBytes, consistency),
    write: amount('writes', input.writes ?? 0) * writeUnits(itemBytes) * (transactionalWrites ? 2 : 1),
  };
  const bytes = amount('items', input.items ?? 0) * storedBytes(itemBytes, regions);
  return {
    sizing: sizing(rates, bytes, input, false),
    costs: monthlyCosts([{ rates: [rates], bytes, regions, recovery }], input, prices),
  };
}
