import { type AttributeValue, getOwn } from '../engine/attribute-value.ts';
import { type Codec, expected, type Members, Mismatch } from './codec.ts';

/** How many values a value is made of. */
function weight(value: unknown): number {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return 1;
  const parts = Symbol.iterator in value ? [...(value as Iterable<unknown>)] : Object.values(value);
  return parts.reduce((sum: number, part) => sum + weight(part), 1);
}

/** An object's codec passes over fields that it does not know, so of the options that fit, the fullest is right. */
function fullest<Result>(options: readonly Codec[], convert: (option: Codec) => Result): Result {
  if (options.length === 1) return convert(options[0] as Codec);
  let best: Result | undefined;
  for (const option of options) {
    try {
      const result = convert(option);
      if (option.kind !== 'object' && option.kind !== 'list' && best === undefined) return result;
      if (best === undefined || weight(result) > weight(best)) best = result;
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
    }
  }
  return best === undefined ? expected("one of the union's options") : best;
}

/** Whether an option's literal fields allow what `read` finds. It spares trying each option of a discriminated union. */
function mayFit({ members = {} }: Codec, read: (name: string, attribute: string) => unknown): boolean {
  for (const name in members) {
    const { attribute, codec } = members[name] as Members[string];
    const found = codec.values && read(name, attribute);
    if (found !== undefined && found !== null && !codec.values?.has(found)) return false;
  }
  return true;
}

function literalIn(stored: AttributeValue | undefined): unknown {
  return stored?.N === undefined ? (stored?.S ?? stored?.BOOL) : Number(stored.N);
}

/** The compiler has shown that no stored value means one thing in one option and something else in another. */
export function union(options: readonly Codec[], members?: Members): Codec {
  return {
    kind: 'other',
    ...(members && { members }),
    encode: (value) =>
      fullest(
        options.filter((option) => mayFit(option, (name) => (value as Record<string, unknown> | undefined)?.[name])),
        (option) => option.encode(value),
      ),
    decode: (stored) =>
      fullest(
        options.filter((option) => mayFit(option, (_, attribute) => literalIn(getOwn(stored?.M ?? {}, attribute)))),
        (option) => option.decode(stored),
      ),
  };
}
