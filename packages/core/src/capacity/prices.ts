import { amount, checkMembers } from './amounts.ts';

export interface ClassPrices {
  millionReadUnits: number;
  millionWriteUnits: number;
  readCapacityHour: number;
  writeCapacityHour: number;
  storageGbMonth: number;
}

export interface Prices {
  /** When and where they applied. Reports print it. */
  source: string;
  currency: string;
  standard: ClassPrices;
  infrequentAccess: ClassPrices;
  recoveryGbMonth: number;
  backupGbMonth: number;
  /** What an account gets free each month, in the standard class. The capacity is provisioned capacity. */
  free: { storageGb: number; readCapacity: number; writeCapacity: number };
}

export const PRICES: Prices = {
  source: 'us-east-1, November 2024',
  currency: 'USD',
  standard: {
    millionReadUnits: 0.125,
    millionWriteUnits: 0.625,
    readCapacityHour: 0.00013,
    writeCapacityHour: 0.00065,
    storageGbMonth: 0.25,
  },
  infrequentAccess: {
    millionReadUnits: 0.155,
    millionWriteUnits: 0.78,
    readCapacityHour: 0.00016,
    writeCapacityHour: 0.00081,
    storageGbMonth: 0.1,
  },
  recoveryGbMonth: 0.2,
  backupGbMonth: 0.1,
  free: { storageGb: 25, readCapacity: 25, writeCapacity: 25 },
};

/** The built-in prices, with those that a user gives in their place. */
export function pricesWith(given: unknown): Prices {
  const merged = replaced('prices', PRICES, given) as Prices;
  return Object.hasOwn(given as object, 'source')
    ? merged
    : { ...merged, source: `${PRICES.source}, with your changes` };
}

function replaced(field: string, builtIn: unknown, given: unknown): unknown {
  if (typeof builtIn === 'number') return amount(field, given);
  if (typeof builtIn === 'string') return String(given);
  const defaults = builtIn as Record<string, unknown>;
  checkMembers(field, given, Object.keys(defaults));
  const changes = Object.entries(given as object).map(([name, value]) => [
    name,
    replaced(`${field}.${name}`, defaults[name], value),
  ]);
  return { ...defaults, ...Object.fromEntries(changes) };
}
