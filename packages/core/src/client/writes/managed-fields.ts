import type { DerivedField } from '../../model/options.ts';
import type { Entity } from '../entity.ts';
import type { Values } from '../plan.ts';
import { parse } from '../validation.ts';
import { markerFields } from './unique.ts';

function perEntity<Value>(compute: (entity: Entity) => Value): (entity: Entity) => Value {
  const known = new WeakMap<Entity, Value>();
  return (entity) => {
    let value = known.get(entity);
    if (value === undefined) {
      value = compute(entity);
      known.set(entity, value);
    }
    return value;
  };
}

/** The fields that Keyweave writes and callers do not: the version, timestamps and derived fields. */
export const managedFields = perEntity(({ options, timestamps }): readonly string[] =>
  [options.version, timestamps.created, timestamps.updated, ...Object.keys(options.derived ?? {})].filter(
    (field) => field !== undefined,
  ),
);

/** The fields of a stored item that a `put` over it must know. */
export const keptFields = perEntity((entity): readonly string[] =>
  [
    entity.options.version,
    entity.timestamps.created,
    ...(entity.options.readOnly ?? []),
    ...markerFields(entity),
  ].filter((field) => field !== undefined),
);

/** `value` sees only the fields that it declared, as those are the ones whose changes compute it again. */
export function deriveField(entity: Entity, field: string, values: Values): unknown {
  const derived = entity.options.derived?.[field] as DerivedField<Values>;
  const sources = Object.fromEntries(derived.from.map((source) => [source, values[source]]));
  return parse(entity.name, derived.schema, derived.value(sources), entity.path(field));
}
