import { invalidInput } from '../errors.ts';

const LARGEST_AMOUNT = 1e15;

/** A rate, a size or a price from a user. The error names `field`. */
export function amount(field: string, value: unknown, least = 0, most = LARGEST_AMOUNT): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  const range = most === LARGEST_AMOUNT ? `, ${least} or more` : ` from ${least} to ${most}`;
  throw invalidInput(
    `${field} must be a number${range}, not ${typeof value === 'number' ? value : JSON.stringify(value)}`,
    { fields: [field] },
  );
}

export function checkMembers(field: string, value: unknown, known: readonly string[]): void {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw invalidInput(`${field} must be an object`, { fields: [field] });
  const unknown = Object.keys(value).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw invalidInput(`${field}.${unknown} is not known. Use any of ${known.join(', ')}`, {
      fields: [`${field}.${unknown}`],
    });
}
