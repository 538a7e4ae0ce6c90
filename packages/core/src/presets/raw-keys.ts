import type { EntityOptions, KeyOptions, ObjectSchema } from '../model/options.ts';

/** Makes raw the keys that another library writes too. An index that the compiler picks is Keyweave's alone. */
export function withRawKeys<Schema extends ObjectSchema>(options: EntityOptions<Schema>): EntityOptions<Schema> {
  const raw = <Key extends KeyOptions>(key: Key): Key => ({ raw: true, ...key });
  const indexes = Object.entries(options.indexes ?? {}).map(([name, pattern]) => [
    name,
    pattern.index === undefined ? pattern : raw(pattern),
  ]);
  return { ...options, key: raw(options.key ?? {}), indexes: Object.fromEntries(indexes) };
}
