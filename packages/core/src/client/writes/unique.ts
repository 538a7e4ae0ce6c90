import { createHash } from 'node:crypto';
import { epochSeconds } from '../../codecs/date-text.ts';
import type { Item } from '../../engine/attribute-value.ts';
import { RESERVED_PREFIX } from '../../keys/reserved.ts';
import type { UniqueMarker } from '../../model/options.ts';
import type { Entity } from '../entity.ts';
import { Expression } from '../expression.ts';
import type { Values } from '../plan.ts';
import type { Action } from './intent.ts';

export const OWNER_ATTRIBUTE = '_owner';
const EXPIRY_ATTRIBUTE = '_ownerExpires';

/** A unique value being taken or given up. Its marker item is what makes a second taker fail. */
export interface MarkerChange {
  readonly entity: Entity;
  readonly fields: readonly string[];
  readonly key: Item;
  /** Who takes it, and until when. */
  readonly claim?: { readonly owner: string; readonly expires: Date | undefined };
  /** What another library's marker has beside its key. */
  readonly attributes?: Item;
  /** The claimer is known to have the value already. */
  readonly isHeld?: boolean;
  /** Who gives it up. */
  readonly release?: string;
}

/** The marker's key for these values. An item that lacks one of them takes no part in the constraint. */
export function markerKey(entity: Entity, fields: readonly string[], values: Values | undefined): Item | undefined {
  if (!values || fields.some((field) => values[field] === undefined || values[field] === null)) return undefined;
  const tuple = fields.map((field) => entity.encodeAt(entity.path(field), values[field]));
  const digest = createHash('sha256').update(JSON.stringify(tuple)).digest('base64url');
  const [partitionKey, sortKey] = entity.table.keyAttributes as [string, string?];
  const shared = sharedMarker(entity, fields, values);
  const pk = shared?.pk ?? `${RESERVED_PREFIX}#unique#${entity.name}#${fields.join('+')}#${digest}`;
  const key: Item = { [partitionKey]: { S: pk } };
  if (sortKey !== undefined) key[sortKey] = { S: shared?.sk ?? RESERVED_PREFIX };
  return key;
}

/** The marker as another library writes it, if the entity shares its markers with one. */
function sharedMarker(entity: Entity, fields: readonly string[], values: Values): UniqueMarker | undefined {
  return entity.options.uniqueMarker?.(
    fields.map((field) => {
      const { S, N, B, BOOL } = entity.encodeAt(entity.path(field), values[field]);
      return { attribute: entity.path(field).attributes[0] as string, text: S ?? N ?? B ?? `${BOOL}` };
    }),
  );
}

/** How a marker names the item that holds it. */
export function ownerOf(entity: Entity, key: Item): string {
  return JSON.stringify(entity.table.keyAttributes.map((attribute) => key[attribute]?.S));
}

/** The fields that markers are made from. */
export function markerFields({ unique, options }: Entity): string[] {
  return unique.length === 0 ? [] : [...unique.flat(), ...(options.ttl === undefined ? [] : [options.ttl])];
}

export function markerChanges(
  entity: Entity,
  key: Item,
  before: Values | undefined,
  after: Values | undefined,
): MarkerChange[] {
  const { ttl } = entity.options;
  const expiryOf = (values?: Values): Date | undefined => (ttl && (values?.[ttl] as Date | null)) || undefined;
  const expires = expiryOf(after);
  const renewed = expires?.getTime() !== expiryOf(before)?.getTime();
  const { partitionKey } = entity.table;
  const changes: MarkerChange[] = [];
  for (const fields of entity.unique) {
    const owner = ownerOf(entity, key);
    const oldKey = markerKey(entity, fields, before);
    const newKey = markerKey(entity, fields, after);
    const moved = oldKey?.[partitionKey]?.S !== newKey?.[partitionKey]?.S;
    if (oldKey && moved) changes.push({ entity, fields, key: oldKey, release: owner });
    if (newKey && (moved || renewed)) {
      const constants = Object.entries(sharedMarker(entity, fields, after as Values)?.attributes ?? {});
      const attributes = Object.fromEntries(constants.map(([attribute, S]) => [attribute, { S }]));
      changes.push({ entity, fields, key: newKey, claim: { owner, expires }, attributes, isHeld: !moved });
    }
  }
  return changes;
}

/** A marker can be written while it is free, expired, or held by one of the items that this change is for. */
export function markerAction({ entity, key, claim, release, attributes, isHeld }: MarkerChange, now: number): Action {
  const { table } = entity;
  const expression = new Expression();
  const owners = [claim?.owner, release].filter((owner) => owner !== undefined);
  const terms = [
    expression.equals(table.partitionKey, undefined),
    ...owners.map((owner) => expression.equals(OWNER_ATTRIBUTE, { S: owner })),
    `${expression.name(EXPIRY_ATTRIBUTE)} <= ${expression.value({ N: `${now}` })}`,
  ];
  // Another library's markers name no owner, and belong to the item that has the value.
  if (entity.options.uniqueMarker && (isHeld || release !== undefined))
    terms.push(expression.equals(OWNER_ATTRIBUTE, undefined));
  const request = expression.attachTo({
    TableName: table.name,
    ConditionExpression: terms.join(' OR '),
    ExpressionAttributeNames: {},
  });
  if (!claim) return { kind: 'Delete', request: { ...request, Key: key } };
  const item: Item = { ...attributes, ...key, [OWNER_ATTRIBUTE]: { S: claim.owner } };
  if (claim.expires) {
    item[EXPIRY_ATTRIBUTE] = { N: `${claim.expires.getTime()}` };
    item[table.ttlAttribute] = epochSeconds(claim.expires);
  }
  return { kind: 'Put', request: { ...request, Item: item } };
}
