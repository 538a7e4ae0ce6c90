import { getOwn } from '@keyweave/core/engine/attribute-value';
import { uniqueConstraints } from '@keyweave/core/model/define-table';
import type { EntityIr } from '../model/ir.ts';
import { mayBeAbsent, type StoredField, storedField } from './stored-type.ts';

export interface LockedField extends StoredField {
  readonly encrypted?: true | undefined;
  /** The fields that it is derived from. */
  readonly from?: readonly string[] | undefined;
  /** It is required now, or has a default, but was added or optional when some items were written. */
  readonly late?: true | undefined;
  /** The model no longer has it, but old items do. */
  readonly removed?: true | undefined;
}

/** What the lock file records of an entity's items, besides their keys. */
export interface LockedShape {
  readonly marker: Readonly<Record<string, string>>;
  /** By attribute. */
  readonly fields: Readonly<Record<string, LockedField>>;
  readonly unique?: readonly string[] | undefined;
  readonly ttl?: string | undefined;
  /** How many upgrades it has. */
  readonly upgrades?: number | undefined;
}

export function lockedShape(entity: EntityIr, before: LockedShape | undefined): LockedShape {
  const { options, marker, upgrades } = entity;
  const steps = upgrades.slice(before?.upgrades ?? 0);
  const current = entity.fields.map((field): [string, LockedField] => {
    const stored = storedField(field);
    const old = before && getOwn(before.fields, field.attribute);
    const isSet = steps.some(({ changes }) => changes.includes(field.name));
    const isLate =
      before &&
      !isSet &&
      !field.optional &&
      (!old || old.optional || old.removed || (old.late && (mayBeAbsent(old) || !mayBeAbsent(stored))));
    const from = getOwn(options.derived ?? {}, field.name)?.from;
    return [
      field.attribute,
      { ...stored, encrypted: options.encrypted?.includes(field.name) || undefined, from, late: isLate || undefined },
    ];
  });
  const removed = Object.entries(before?.fields ?? {})
    .filter(
      ([attribute]) =>
        !current.some(([name]) => name === attribute) && !steps.some(({ drops }) => drops.includes(attribute)),
    )
    .map(([attribute, field]): [string, LockedField] => [attribute, { ...field, removed: true }]);
  const unique = uniqueConstraints(options).map((fields) => fields.join('+'));
  return {
    marker,
    fields: Object.fromEntries([...current, ...removed].sort(([a], [b]) => (a < b ? -1 : 1))),
    unique: unique.length > 0 ? unique : undefined,
    ttl: options.ttl,
    upgrades: upgrades.length || undefined,
  };
}
