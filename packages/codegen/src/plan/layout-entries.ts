import type { LayoutEntry } from '@keyweave/core/client/plan';
import { uniqueConstraints } from '@keyweave/core/model/define-table';
import type { EntityIr } from '../model/ir.ts';
import { digest, type LockedEntity, lockedKey } from './lock.ts';
import type { LockedField } from './locked-shape.ts';
import type { PlannedTable } from './plan-table.ts';

type Entry = [id: string, entry: LayoutEntry];

export function expiryId({ name, options }: EntityIr): string {
  return `${name}.ttl.${options.ttl}`;
}

export function upgradeId({ name }: EntityIr, position: number): string {
  return `${name}.upgrade.${position + 1}`;
}

function keyEntries(entity: EntityIr, { indexOf, idOf }: Pick<PlannedTable, 'indexOf' | 'idOf'>): Entry[] {
  const replaces = entity.upgrades.flatMap(({ formerKey }) => (formerKey ? lockedKey(formerKey).signature : []));
  return [entity.key, ...entity.patterns].flatMap((pattern): Entry[] => {
    const id = idOf(pattern);
    const index = indexOf(pattern).name;
    const common = { entity: entity.name, kind: index ? 'pattern' : 'key', name: pattern.name ?? 'key' } as const;
    const place = index ? { index } : replaces.length > 0 && { replaces };
    return id ? [[id, { ...common, ...place, signature: lockedKey(pattern).signature }]] : [];
  });
}

/** Everything that an entity's stored items must have before the model can rely on it. */
export function layoutEntries(
  entity: EntityIr,
  locked: LockedEntity,
  places: Pick<PlannedTable, 'indexOf' | 'idOf'>,
): Entry[] {
  const { options, upgrades } = entity;
  const entry = (kind: LayoutEntry['kind'], name: string, identity: unknown, id?: string): Entry => {
    const signature = digest(identity);
    return [id ?? `${entity.name}.${kind}.${signature}`, { entity: entity.name, kind, name, signature }];
  };
  const unique = uniqueConstraints(options).map((fields) => {
    // An upgrade that changes the values makes the old markers meaningless.
    const shape = upgrades.findLastIndex(({ changes }) => changes.some((field) => fields.includes(field))) + 1;
    const identity = options.uniqueMarker ? ['shared', fields] : fields;
    return entry('unique', fields.join('+'), shape > 0 ? [identity, shape] : identity);
  });
  const fields = entity.fields.flatMap(({ name, attribute }) => {
    const { late, from, encrypted, default: made } = locked.fields[attribute] as LockedField;
    const isFilled = from || (late && made && !entity.managed.includes(name));
    return [
      ...(isFilled ? [entry('field', name, [attribute, from])] : []),
      ...(encrypted ? [entry('encrypted', name, attribute)] : []),
    ];
  });
  return [
    ...keyEntries(entity, places),
    ...unique,
    ...(options.ttl === undefined ? [] : [entry('ttl', options.ttl, options.ttl, expiryId(entity))]),
    ...fields,
    ...upgrades.map((_, position) =>
      entry('upgrade', `upgrade ${position + 1}`, position, upgradeId(entity, position)),
    ),
  ];
}
