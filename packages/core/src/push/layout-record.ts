import type { LayoutEntry } from '../client/plan.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { Item, ScalarType } from '../engine/attribute-value.ts';
import { isServiceError } from '../engine/service-error.ts';
import { KeyweaveError } from '../errors.ts';
import { reservedKey } from '../keys/reserved.ts';

const FORMAT = 1;
const ATTRIBUTE = '_layout';

export interface RecordedEntry extends LayoutEntry {
  /** Every item has what the entry needs. */
  readonly ready: boolean;
}

/** The item in which a table remembers how its items are laid out. */
export interface LayoutRecord {
  readonly entries: Readonly<Record<string, RecordedEntry>>;
  /** The record as it was read, which a change is conditional on. */
  readonly text: string | undefined;
}

function layoutKey({ keyAttributes, plan }: Table): Item {
  const typeOf = (name: string): ScalarType =>
    plan.definition.AttributeDefinitions.find((each) => each.AttributeName === name)?.AttributeType as ScalarType;
  return Object.fromEntries(keyAttributes.map((name) => [name, reservedKey(typeOf(name))]));
}

export async function readLayout(session: Session, table: Table): Promise<LayoutRecord> {
  const text = (await session.readConsistently(table, layoutKey(table)))?.[ATTRIBUTE]?.S;
  if (text === undefined) return { entries: {}, text };
  const { format, entries } = JSON.parse(text);
  if (format > FORMAT)
    throw new KeyweaveError(
      'IncompatibleDatabase',
      `The layout of "${table.name}" was recorded by a newer Keyweave. Upgrade this one`,
    );
  return { entries, text };
}

/** Changes the record, again if someone else changed it first. */
export async function changeLayout(
  session: Session,
  table: Table,
  change: (entries: LayoutRecord['entries']) => LayoutRecord['entries'],
): Promise<LayoutRecord['entries']> {
  for (;;) {
    const before = await readLayout(session, table);
    const entries = change(before.entries);
    const text = JSON.stringify({
      format: FORMAT,
      entries: Object.fromEntries(Object.entries(entries).sort(([a], [b]) => (a < b ? -1 : 1))),
    });
    if (text === before.text) return entries;
    const condition =
      before.text === undefined
        ? { ConditionExpression: 'attribute_not_exists(#layout)' }
        : { ConditionExpression: '#layout = :before', ExpressionAttributeValues: { ':before': { S: before.text } } };
    const item = { ...layoutKey(table), [ATTRIBUTE]: { S: text } };
    try {
      await session.sendRaw(
        'PutItem',
        { TableName: table.name, Item: item, ExpressionAttributeNames: { '#layout': ATTRIBUTE }, ...condition },
        true,
      );
      return entries;
    } catch (error) {
      if (!isServiceError(error, 'ConditionalCheckFailedException')) throw session.failure(error);
    }
  }
}
