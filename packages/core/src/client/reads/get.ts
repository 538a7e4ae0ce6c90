import type { Item } from '../../engine/attribute-value.ts';
import type { GetItemInput } from '../../engine/item-operations.ts';
import type { Entity } from '../entity.ts';
import { Expression } from '../expression.ts';
import { onDemand } from '../on-demand.ts';
import type { Values } from '../plan.ts';
import type { Session } from '../session.ts';
import { scoped } from '../tenant.ts';
import { checkOptions } from '../writes/intent.ts';
import { presentAll } from './relations.ts';
import { projectionText, Selection } from './selection.ts';

export interface GetArguments {
  readonly consistent?: boolean;
  readonly select?: readonly string[];
  readonly include?: readonly string[];
}

export const GET_OPTIONS = ['consistent', 'select', 'include'];

export function storedKey(session: Session, entity: Entity, key: unknown): Item {
  return entity.key(entity.keyValues(scoped(session, entity, key)));
}

export function getRequest(
  session: Session,
  entity: Entity,
  key: unknown,
  options: GetArguments | undefined,
): GetItemInput {
  const request: GetItemInput = { TableName: entity.table.name, Key: storedKey(session, entity, key) };
  if (options === undefined) return request;
  checkOptions(entity, 'get', options, GET_OPTIONS);
  if (options.consistent) request.ConsistentRead = true;
  if (!options.select || options.include) return request;
  const expression = new Expression();
  const fields = new Selection(entity, options.select).fields as string[];
  request.ProjectionExpression = projectionText(entity, expression, fields, entity.table.keyAttributes);
  return expression.attachTo(request);
}

export async function get(
  session: Session,
  entity: Entity,
  key: unknown,
  options: GetArguments | undefined,
): Promise<Values | undefined> {
  const request = getRequest(session, entity, key, options);
  let item: Item | undefined;
  try {
    item = session.options.coalesce
      ? await (await onDemand()).coalescedGet(
          session,
          { table: entity.table, key: request.Key },
          options?.consistent === true,
        )
      : (await session.sendRaw('GetItem', request, true)).Item;
  } catch (error) {
    throw session.failure(error, entity);
  }
  if (!entity.isLive(item, session.nowFor(entity))) return undefined;
  if (options === undefined) return entity.visible(entity.decode(item));
  return (await presentAll(session, new Selection(entity, options.select), options.include, [item]))[0];
}
