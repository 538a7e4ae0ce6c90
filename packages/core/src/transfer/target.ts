import { connect, sessionOf } from '../client/connect.ts';
import type { Entity } from '../client/entity.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { Engine } from '../engine/engine.ts';
import type { TableDescription } from '../engine/table-operations.ts';
import { invalidInput } from '../errors.ts';
import { recordKeyOf, refuseIncomplete } from '../push/layout-record.ts';
import { patiently } from './scan-pages.ts';

/** A generated client, or an engine for tables that have no model. */
export type Store = Engine | { push(): unknown };

export interface TargetOptions {
  /** The table's name in the store. It can be left out where the entity or the model settles it. */
  table?: string | undefined;
  /** Makes each row this entity's fields, in place of a stored item. */
  entity?: string | undefined;
  /** Stops the work. */
  signal?: AbortSignal | undefined;
}

export interface Target {
  readonly session: Session;
  readonly live: TableDescription;
  /** Absent where the model does not know the table. */
  readonly table: Table | undefined;
  readonly entity: Entity | undefined;
}

export function openSession(store: Store, signal: AbortSignal | undefined): Session {
  const session = sessionOf('send' in store ? connect<object>([], store) : store);
  if (session.options.tenant !== undefined)
    throw invalidInput("This works on whole tables, so not on a tenant's client");
  return signal ? session.with({ signal }) : session;
}

export async function findTarget(store: Store, options: TargetOptions): Promise<Target> {
  const session = openSession(store, options.signal);
  const { entities, tables } = session.shared;
  const entity = options.entity === undefined ? undefined : entities.get(options.entity);
  if (options.entity !== undefined && !entity) {
    const known = entities.size > 0 ? `The model has ${[...entities.keys()].join(', ')}` : 'There is no model here';
    throw invalidInput(`There is no entity "${options.entity}". ${known}`);
  }
  const name = options.table ?? entity?.table.name ?? (tables.length === 1 ? tables[0]?.name : undefined);
  if (name === undefined) throw invalidInput('Name the table with --table');
  if (entity && entity.table.name !== name)
    throw invalidInput(`${entity.name} is in the table "${entity.table.name}", not in "${name}"`);
  const live = (await session.send('DescribeTable', { TableName: name })).Table;
  refuseIncomplete(name, await readRecord(session, live));
  return { session, live, table: tables.find((table) => table.name === name), entity };
}

export function keyAttributesOf({ KeySchema }: Pick<TableDescription, 'KeySchema'>): string[] {
  return KeySchema.map(({ AttributeName }) => AttributeName);
}

/** The table's layout record, or the mark of a restore in its place. */
export async function readRecord(session: Session, live: TableDescription): Promise<Item | undefined> {
  const request = { TableName: live.TableName, Key: recordKeyOf(live), ConsistentRead: true };
  return (await patiently(session, () => session.send('GetItem', request))).Item;
}

/** Whether the table was laid out by a model that this client does not have. */
export async function hasUnknownLayout({ session, live, table }: Target): Promise<boolean> {
  return !table && (await readRecord(session, live)) !== undefined;
}

export function isEncrypted({ SSEDescription }: TableDescription): boolean {
  return SSEDescription?.Status !== undefined && !SSEDescription.Status.startsWith('DISABL');
}
