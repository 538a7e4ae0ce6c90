import { isDate, isMap, isSet, isUint8Array } from 'node:util/types';
import { type $ZodType, safeParse } from 'zod/v4/core';
import { literal, propertyName } from '../emit/source-text.ts';

const SAMPLES = 24;
const SAMPLE_SPACING_MS = 34_567_891_234;

/**
 * Source text for a schema's default, if that is always the same. Only then can it stand in for an attribute that old
 * items lack. zod hides whether a default is a function, so it is asked many times, each at another time of the clock.
 */
export function constantDefault(schema: $ZodType): string | undefined {
  const samples = new Set<string | undefined>();
  let time = 0;
  const RealDate = Date;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args) => Reflect.construct(target, args.length === 0 ? [time] : args),
    get: (target, name) => (name === 'now' ? (): number => time : Reflect.get(target, name)),
  });
  try {
    // From 1, as id generators take a time of 0 to mean that they have run before.
    for (let sample = 1; sample <= SAMPLES && samples.size < 2; sample++) {
      time = sample * SAMPLE_SPACING_MS;
      const result = safeParse(schema, undefined);
      samples.add(result.success ? valueSource(result.data) : undefined);
    }
  } finally {
    globalThis.Date = RealDate;
  }
  return samples.size === 1 ? [...samples][0] : undefined;
}

function valueSource(value: unknown): string {
  if (isDate(value)) return `new Date(${value.getTime()})`;
  if (isSet(value)) return `new Set([${[...value].map(valueSource).join(', ')}])`;
  if (isMap(value)) return `new Map<unknown, unknown>(${valueSource([...value])})`;
  if (isUint8Array(value))
    return `${Buffer.isBuffer(value) ? 'kw.buffer' : 'kw.bytes'}.decode({ B: '${Buffer.from(value).toString('base64')}' })`;
  if (Array.isArray(value)) return `[${value.map(valueSource).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return literal(value);
  const members = Object.entries(value).map(
    ([name, member]) => `${name === '__proto__' ? `['${name}']` : propertyName(name)}: ${valueSource(member)}`,
  );
  return members.length === 0 ? '({})' : `({ ${members.join(', ')} })`;
}
