import { invalid } from '../validation/invalid.ts';

// The deepest valid request has some 70 levels.
const MAX_DEPTH = 1000;
// A smaller body parses quickly whatever its shape.
const MIN_CHECKED_BYTES = 64 * 1024;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** `JSON.parse` has no depth limit, and takes seconds and half a gigabyte over 16 MB of brackets. */
export function checkJsonDepth(body: Buffer): void {
  if (body.length < MIN_CHECKED_BYTES) return;
  let depth = 0;
  for (let position = 0; position < body.length; position++) {
    const byte = body[position];
    if (byte === QUOTE) position = closingQuote(body, position);
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if ((byte === OPEN_ARRAY || byte === OPEN_OBJECT) && ++depth > MAX_DEPTH) {
      throw invalid('Nesting Levels have exceeded supported limits');
    }
  }
}

function closingQuote(body: Buffer, opening: number): number {
  let position = opening + 1;
  while (position < body.length && body[position] !== QUOTE) position += body[position] === BACKSLASH ? 2 : 1;
  return position;
}
