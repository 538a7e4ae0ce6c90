import type { LayoutEntry } from '../client/plan.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { isServiceError } from '../engine/service-error.ts';
import type { SecondaryIndex, TableDescription } from '../engine/table-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { backfill } from './backfill.ts';
import { changeLayout, type LayoutRecord, readLayout } from './layout-record.ts';
import { missingIndexes, settled } from './live-table.ts';

export interface PushResult {
  /** What was done, a sentence each. Empty if the tables already matched the model. */
  steps: string[];
}

type Entries = LayoutRecord['entries'];

export async function push(session: Session): Promise<PushResult> {
  const { tables } = session.shared;
  // Every table is checked before any is changed.
  for (const table of tables) {
    const live = await settled(session, table);
    if (!live) continue;
    missingIndexes(table, live);
    checkLayout(table, (await readLayout(session, table)).entries);
  }
  const steps: string[] = [];
  for (const table of tables) {
    await createTableAndIndexes(session, table, steps);
    await fillLayout(session, table, steps);
  }
  return { steps };
}

async function createTableAndIndexes(session: Session, table: Table, steps: string[]): Promise<void> {
  let refusal: unknown;
  for (let last = ''; ; ) {
    const live = await settled(session, table);
    const index = live && missingIndexes(table, live)[0];
    if (live && !index) return;
    const step = index ? `Added the index ${index.IndexName} to ${table.name}` : `Created the table ${table.name}`;
    // A refusal is harmless if another process was making the same change; by now, that would show.
    if (step === last && refusal) throw session.failure(refusal);
    if (step === last && index)
      throw new KeyweaveError(
        'NotSupported',
        `The engine accepted the index ${index.IndexName}, but did not create it`,
      );
    try {
      refusal = undefined;
      if (live && index) await addIndex(session, table, live, index);
      else await session.sendRaw('CreateTable', { ...table.plan.definition, TableName: table.name }, true);
      if (step !== last) steps.push(step);
    } catch (error) {
      const mayBeRace = ['ResourceInUseException', 'ValidationException', 'LimitExceededException'].some((name) =>
        isServiceError(error, name),
      );
      if (!mayBeRace) throw session.failure(error);
      refusal = error;
    }
    last = step;
  }
}

async function addIndex(session: Session, table: Table, live: TableDescription, index: SecondaryIndex): Promise<void> {
  const { ProvisionedThroughput: declared, ...create } = index;
  // The live table's billing decides whether an index needs capacity of its own.
  const { ReadCapacityUnits = 0, WriteCapacityUnits = 0 } = live.ProvisionedThroughput ?? {};
  const isProvisioned = live.BillingModeSummary?.BillingMode !== 'PAY_PER_REQUEST' && ReadCapacityUnits > 0;
  const capacity = isProvisioned
    ? { ProvisionedThroughput: declared ?? { ReadCapacityUnits, WriteCapacityUnits } }
    : {};
  const definitions = table.plan.definition.AttributeDefinitions.filter(({ AttributeName }) =>
    index.KeySchema.some((key) => key.AttributeName === AttributeName),
  );
  await session.sendRaw(
    'UpdateTable',
    {
      TableName: table.name,
      AttributeDefinitions: definitions,
      GlobalSecondaryIndexUpdates: [{ Create: { ...create, ...capacity } }],
    },
    true,
  );
}

function conflictBetween(wanted: LayoutEntry, recorded: LayoutEntry): string | undefined {
  if (wanted.entity !== recorded.entity || wanted.kind !== recorded.kind) return undefined;
  const isSame = wanted.signature === recorded.signature;
  if (wanted.kind === 'key')
    return isSame ? undefined : `${wanted.entity} items are stored under another primary key, and would not be found`;
  if (wanted.kind !== 'pattern' || isSame === (wanted.index === recorded.index)) return undefined;
  const advice = 'Restore keyweave.lock.json, and generate again';
  if (!isSame)
    return `${wanted.entity}.${wanted.name} would overwrite the keys of ${recorded.entity}.${recorded.name} in ${recorded.index}. ${advice}`;
  return wanted.name === recorded.name
    ? `${wanted.entity}.${wanted.name} is stored in ${recorded.index}, not ${wanted.index}. ${advice}`
    : undefined;
}

function checkLayout(table: Table, entries: Entries): void {
  const recorded = Object.entries(entries);
  for (const [id, wanted] of Object.entries(table.plan.layout)) {
    if (Object.hasOwn(entries, id)) continue;
    for (const [, entry] of recorded) {
      const cause = conflictBetween(wanted, entry);
      if (cause) throw new KeyweaveError('LayoutConflict', `In table "${table.name}", ${cause}. Nothing was changed`);
    }
  }
}

async function fillLayout(session: Session, table: Table, steps: string[]): Promise<void> {
  const { layout } = table.plan;
  if (Object.keys(layout).length === 0 && (await readLayout(session, table)).text === undefined) return;
  const declared = await changeLayout(session, table, (entries) => {
    checkLayout(table, entries);
    // This model's writes do not keep up what it no longer has. Another model's entities are left alone.
    const kept = Object.entries(entries).map(([id, entry]) => {
      const isRetired = !Object.hasOwn(layout, id) && table.entities.some(({ name }) => name === entry.entity);
      return [id, isRetired ? { ...entry, ready: false } : entry];
    });
    const added = Object.entries(layout).map(([id, entry]) => [
      id,
      { ...entry, ready: entries[id]?.ready ?? entry.kind === 'key' },
    ]);
    return Object.fromEntries([...kept, ...added]);
  });
  const unready = Object.keys(layout).filter((id) => !declared[id]?.ready);
  if (unready.length > 0) {
    const changed = await backfill(session, table, unready);
    await changeLayout(session, table, (entries) => ({
      ...entries,
      ...Object.fromEntries(unready.map((id) => [id, { ...(layout[id] as LayoutEntry), ready: true }])),
    }));
    if (changed > 0)
      steps.push(
        `Brought ${changed} items of ${table.name} up to date for ${unready.map((id) => `${layout[id]?.entity}.${layout[id]?.name}`).join(', ')}`,
      );
  }
  for (const id in layout) table.ready.add(id);
}
