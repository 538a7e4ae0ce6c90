import { type Codec, expected } from '../codecs/codec.ts';
import type { KeyEncoding } from './encodings.ts';

export interface RawField {
  /** The character that ends a field in its key, and so cannot be in its value. */
  readonly delimiter?: string;
  readonly case?: 'lower' | 'upper';
  readonly pad?: number;
  /** Every value has this many characters. */
  readonly width?: number;
}

/** Writes a field into a key as its stored text, unescaped. It refuses a value that could pass for another key. */
export function rawKey(codec: Codec, { delimiter, case: letterCase, pad, width }: RawField = {}): KeyEncoding {
  const wrongWidth = (): never => expected(`${width} characters, which is its width in this raw key`);
  const prefix = (given: string): string => {
    if (letterCase === 'lower' && given.includes('Σ'))
      expected('a value without "Σ", whose lower case depends on the letters around it');
    const text = letterCase === 'lower' ? given.toLowerCase() : letterCase ? given.toUpperCase() : given;
    if (width !== undefined && [...text].length > width) wrongWidth();
    return delimiter !== undefined && text.includes(delimiter)
      ? expected(`a value without "${delimiter}", which ends a field in this raw key`)
      : text;
  };
  const encode = (value: unknown): string => {
    const { S, N, BOOL } = codec.encode(value);
    const stored = S ?? N ?? `${BOOL}`;
    if (pad !== undefined) {
      const fits = /^\d+$/.test(stored) && stored.length <= pad;
      return fits ? stored.padStart(pad, '0') : expected(`a whole number of up to ${pad} digits, 0 or more`);
    }
    const text = prefix(stored);
    return width === undefined || [...text].length === width ? text : wrongWidth();
  };
  return Object.assign(encode, { prefix });
}
