import { invalid } from '../validation/invalid.ts';

// The deepest valid request has some 70 levels.
const MAX_DEPTH = 1000;
// An item of 400 KB has at most 409,600. Only a request with many items is limited by its size alone.
const MAX_CONTAINERS = 1_000_000;
const HOLDS_MANY_ITEMS = /^Batch|Transact/;
// A smaller body parses quickly, into little memory, whatever its shape.
const MIN_CHECKED_BYTES = 8 * 1024;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/**
 * How many objects and arrays a large body would become. `JSON.parse` has no limit on their depth or number, and takes
 * seconds and half a gigabyte over 16 MB of brackets.
 */
export function countContainers(body: Buffer, operation: string): number {
  if (body.length < MIN_CHECKED_BYTES) return 0;
  let containers = 0;
  let depth = 0;
  for (let position = 0; position < body.length; position++) {
    const byte = body[position];
    if (byte === QUOTE) position = closingQuote(body, position);
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      containers++;
      if (++depth > MAX_DEPTH) throw invalid('Nesting Levels have exceeded supported limits');
    }
  }
  if (containers > MAX_CONTAINERS && !HOLDS_MANY_ITEMS.test(operation)) {
    throw invalid(`The request has more than ${MAX_CONTAINERS} values, which is past the maximum allowed item size`);
  }
  return containers;
}

function closingQuote(body: Buffer, opening: number): number {
  let position = opening + 1;
  while (position < body.length && body[position] !== QUOTE) position += body[position] === BACKSLASH ? 2 : 1;
  return position;
}
