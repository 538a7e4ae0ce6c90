import { sessionOf } from '../client/connect.ts';
import type { Entity } from '../client/entity.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { StreamRecord } from '../engine/stream-operations.ts';
import { KeyweaveError } from '../errors.ts';

/** Any generated client. */
export interface AnyDb {
  parse(item: Item | undefined): { entity: PropertyKey; item: unknown } | undefined;
}

type Parsed<Db extends AnyDb> = NonNullable<ReturnType<Db['parse']>>;
export type EntityName<Db extends AnyDb> = Parsed<Db>['entity'] & string;
export type ItemOf<Db extends AnyDb, Name> = Extract<Parsed<Db>, { entity: Name }>['item'];

export type ChangeType = 'insert' | 'modify' | 'remove';

/** One write to one item. `type` tells which of `old` and `new` there are. */
export type Change<Value = unknown, Name extends string = string> = {
  entity: Name;
  /** The same each time that this change is delivered, and for no other. */
  id: string;
  /** When it was written, to the second. */
  at: Date;
  /** TTL removed the item. */
  expired: boolean;
  record: StreamRecord;
} & (
  | { type: 'insert'; old: undefined; new: Value }
  | { type: 'modify'; old: Value; new: Value }
  | { type: 'remove'; old: Value; new: undefined }
);

/** A change to any of a client's entities. `entity` tells which. */
export type ChangeOf<Db extends AnyDb> = { [Name in EntityName<Db>]: Change<ItemOf<Db, Name>, Name> }[EntityName<Db>];

/** A stream record from GetRecords or a Lambda event. It is loose enough for the SDK's and Lambda's own types. */
export interface AnyRecord {
  eventID?: string | undefined;
  eventSourceARN?: string | undefined;
  dynamodb?: object | undefined;
}

export function needsBothImages(subject: string): KeyweaveError {
  return new KeyweaveError(
    'InvalidConfig',
    `${subject} needs a stream of old and new items. Set \`stream: true\` on the table, and push it`,
  );
}

/** The entity among these whose item the record is about. */
export function entityOf(entities: readonly Entity[], { dynamodb }: StreamRecord): Entity | undefined {
  if (dynamodb?.StreamViewType !== 'NEW_AND_OLD_IMAGES') throw needsBothImages('Decoding a change');
  const { NewImage, OldImage } = dynamodb;
  return entities.find(({ plan }) => (NewImage && plan.owns(NewImage)) || (OldImage && plan.owns(OldImage)));
}

/** The entities of the table that a record came from. Only Lambda's records name it. */
export function entitiesFor(db: AnyDb, { eventSourceARN }: AnyRecord): readonly Entity[] {
  const { tables, entities } = sessionOf(db).shared;
  const name = eventSourceARN && /:table\/([^/]+)\//.exec(eventSourceARN)?.[1];
  if (!name) return [...entities.values()];
  const table = tables.find((each) => each.name === name);
  if (table) return table.entities;
  throw new KeyweaveError(
    'InvalidConfig',
    `The record is from the table "${name}", which this client lacks. Check its tablePrefix`,
  );
}

export function decodeChange(entity: Entity, record: StreamRecord): Change {
  const { OldImage, NewImage, ApproximateCreationDateTime } = record.dynamodb;
  const [before, after] = [OldImage, NewImage].map((item) =>
    item && entity.plan.owns(item) ? entity.visible(entity.decode(item)) : undefined,
  );
  // Lambda spells the identity's members in lower case.
  const identity: { PrincipalId?: string; principalId?: string } = record.userIdentity ?? {};
  return {
    entity: entity.name,
    type: before === undefined ? 'insert' : after === undefined ? 'remove' : 'modify',
    old: before,
    new: after,
    id: record.eventID,
    at: new Date(ApproximateCreationDateTime * 1000),
    expired: (identity.PrincipalId ?? identity.principalId) === 'dynamodb.amazonaws.com',
    record,
  } as Change;
}

/** Decodes a stream record in DynamoDB JSON. It gives nothing for an item that is no entity's, such as a unique marker. */
export function parseRecord<Db extends AnyDb>(db: Db, record: AnyRecord): ChangeOf<Db> | undefined {
  const entity = entityOf(entitiesFor(db, record), record as StreamRecord);
  return entity && (decodeChange(entity, record as StreamRecord) as ChangeOf<Db>);
}
