import { type Codec, expected } from '../codecs/codec.ts';
import type { KeyEncoding } from './encodings.ts';

export interface RawField {
  /** The character that follows the field in its key. */
  readonly delimiter?: string;
  readonly case?: 'lower' | 'upper';
  readonly pad?: number;
}

/** Writes a field into a key as its stored text, unescaped. It refuses a value that could pass for another key. */
export function rawKey(codec: Codec, { delimiter, case: letterCase, pad }: RawField = {}): KeyEncoding {
  return (value) => {
    const { S, N, BOOL } = codec.encode(value);
    let text = S ?? N ?? `${BOOL}`;
    if (pad !== undefined)
      text =
        /^\d+$/.test(text) && text.length <= pad
          ? text.padStart(pad, '0')
          : expected(`a whole number of up to ${pad} digits, 0 or more`);
    if (letterCase) text = letterCase === 'lower' ? text.toLowerCase() : text.toUpperCase();
    return delimiter !== undefined && text.includes(delimiter)
      ? expected(`a value without "${delimiter}", which ends it in this raw key`)
      : text;
  };
}
