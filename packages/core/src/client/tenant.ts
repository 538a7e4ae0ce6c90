import type { AttributeValue } from '../engine/attribute-value.ts';
import { invalidInput } from '../errors.ts';
import { valuesEqual } from '../values/compare.ts';
import type { Entity } from './entity.ts';
import type { Values } from './plan.ts';
import type { Session } from './session.ts';

/** The field that holds this view's tenant, if it has one. */
export function tenantField(session: Session, entity: Entity): string | undefined {
  if (session.options.tenant === undefined) return undefined;
  const field = entity.table.plan.model.options.tenant;
  if (field === undefined)
    throw invalidInput(`${entity.name} is in a table without tenants: use the whole client for it`);
  return field;
}

/** Adds the view's tenant to a key or an item, which may repeat it but never name another. */
export function scoped<Argument>(session: Session, entity: Entity, argument: Argument): Argument {
  const field = tenantField(session, entity);
  if (field === undefined) return argument;
  const { tenant } = session.options;
  const given = (argument as Values | undefined)?.[field];
  const stored = (value: unknown): AttributeValue => entity.encodeAt(entity.path(field), entity.keyValue(field, value));
  if (given !== undefined && !valuesEqual(stored(given), stored(tenant))) {
    throw invalidInput(`${entity.name}.${field} names another tenant than this client's`, {
      entity: entity.name,
      fields: [field],
    });
  }
  return { ...argument, [field]: tenant };
}
