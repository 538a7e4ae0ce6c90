import { isMap } from 'node:util/types';
import { type AttributeValue, type Item, setOwn } from '../engine/attribute-value.ts';
import { type Codec, expected } from './codec.ts';
import { fieldEncoder, isPlainObject, list, object, type Shape } from './containers.ts';
import { checkedText } from './scalars.ts';

const NO_FIELDS: Shape = { members: {}, decode: () => ({}) };

/** An object with any keys, which may also have the fields of a shape. */
export function record(element: Codec, shape: Shape = NO_FIELDS): Codec {
  const encodeFields = fieldEncoder(shape.members);
  const isOther = (key: string): boolean => !Object.hasOwn(shape.members, key);
  return {
    ...object(shape),
    element,
    encode(value: unknown): AttributeValue {
      if (!isPlainObject(value)) expected('an object');
      const item = encodeFields(value, {});
      for (const key of Object.keys(value)) {
        if (key === '') expected('keys that are not empty');
        if (isOther(key) && value[key] !== undefined) setOwn(item, checkedText(key), element.encode(value[key]));
      }
      return { M: item };
    },
    decode(stored: AttributeValue | undefined): unknown {
      const item: Item = stored?.M ?? expected('a map');
      const value = shape.decode(item);
      for (const key of Object.keys(item)) if (isOther(key)) setOwn(value, key, element.decode(item[key]));
      return value;
    },
  };
}

/** No position is optional to an update, as removing one would move those after it. */
export function tuple(items: readonly Codec[], required: number, rest?: Codec): Codec<unknown[]> {
  const checked = <Element>(elements: Element[] | undefined): Element[] =>
    elements && elements.length >= required && (rest || elements.length <= items.length)
      ? elements
      : expected('a tuple of the right length');
  const at = (position: number): Codec => (items[position] ?? rest) as Codec;
  return {
    kind: 'list',
    members: Object.fromEntries(items.map((codec, position) => [position, { attribute: `${position}`, codec }])),
    ...(rest && { element: rest }),
    encode(value: unknown): AttributeValue {
      const present = Array.isArray(value)
        ? value.slice(0, value.findLastIndex((each) => each !== undefined) + 1)
        : undefined;
      return { L: checked(present).map((each, position) => at(position).encode(each)) };
    },
    decode: (stored) => checked(stored?.L).map((each, position) => at(position).decode(each)),
  };
}

/** A list of pairs, which keeps the order, and allows keys of any type. */
export function map(key: Codec, value: Codec): Codec<Map<unknown, unknown>> {
  const pairs = list(tuple([key, value], 2));
  return {
    kind: 'other',
    encode: (given) => pairs.encode(isMap(given) ? [...given] : expected('a Map')),
    decode: (stored) => new Map(pairs.decode(stored) as [unknown, unknown][]),
  };
}

const MAX_DEPTH = 32;

/** A codec that contains itself. It ends the walk of a value that does so too. */
export function lazy(resolve: () => Codec): Codec {
  let resolved: Codec | undefined;
  const inner = (): Codec => (resolved ??= resolve());
  let depth = 0;
  const codec = {
    encode(value: unknown): AttributeValue {
      depth++;
      try {
        return depth > MAX_DEPTH ? expected(`a value of at most ${MAX_DEPTH} levels`) : inner().encode(value);
      } finally {
        depth--;
      }
    },
    decode: (stored: AttributeValue | undefined): unknown => inner().decode(stored),
  };
  for (const trait of ['kind', 'nullable', 'members', 'element'] as const) {
    Object.defineProperty(codec, trait, { get: () => inner()[trait] });
  }
  return codec as Codec;
}
