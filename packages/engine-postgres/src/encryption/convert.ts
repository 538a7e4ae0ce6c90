// Brings what a table has stored under its present data key, or out of encryption: first each keyspace, then the log.
import { AT_ONCE, FINISHED } from '../background/duty.ts';
import type { Context } from '../context.ts';
import { justAfter } from '../items/key-encoding.ts';
import { forgetPlainHotKeys } from '../storage/conversion-store.ts';
import { addJob, advanceJob, finishJob, type Job } from '../storage/job-store.ts';
import { parseLine, printLine } from '../storage/log-lines.ts';
import type { Call } from '../storage/round-trip.ts';
import type { Row } from '../storage/rows.ts';
import type { TableDefinition } from '../tables/definition.ts';
import { sealedKeyspaces, type Table } from '../tables/table.ts';
import { dataKeyOf } from './data-key.ts';

const WAITING_PAUSE = 100;
const POSITION_DIGITS = 16;

/** What to commit with a new definition, so that a conversion which it begins gets done. */
export function conversionCalls(
  { id, name }: { id: number; name: string },
  before: TableDefinition | undefined,
  after: TableDefinition | undefined,
): Call[] {
  const [old, next] = [before?.encryption, after?.encryption];
  if (after === undefined || next?.converting === undefined) return [];
  if (old?.converting !== undefined && old.dataKey === next.dataKey) return [];
  const restart = (kind: Job['kind'], keyspace: number): Call[] => [
    finishJob(kind, keyspace),
    addJob(kind, keyspace, name),
  ];
  return [
    ...sealedKeyspaces(id, after).flatMap((keyspace) => restart('convert', keyspace)),
    ...restart('convert-log', id),
  ];
}

/** The job is read after the table, so a conversion that starts anew either shows in the job or makes the step stale. */
async function current(
  { catalog, jobStore }: Context,
  { kind, keyspace, tableName }: Job,
): Promise<[Table, Job] | undefined> {
  const table = await catalog.find(tableName);
  const job = await jobStore.find(kind, keyspace);
  return table && job && [table, job];
}

export async function convertRows(context: Context, listed: Job): Promise<number> {
  const { conversionStore: store, vault } = context;
  const [table, job] = (await current(context, listed)) ?? [];
  if (table === undefined || job === undefined) return FINISHED;
  const dataKey = table.sealing?.dataKey;
  const rows = await store.nextRows(job);
  const due = rows.filter(({ text }) => dataKeyOf(text) !== dataKey);
  const texts = await vault.withKeys(() => due.map(({ text }) => vault.reseal(text, dataKey)));
  // A write that got in the way may yet be rolled back, so the same rows are looked at again.
  if (due.length > 0 && !(await store.swapRows(table, due, texts))) return AT_ONCE;
  const last = rows.at(-1)?.address;
  await store.commit(table, [
    last
      ? advanceJob(job, { partition: last.partition, sort: justAfter(last.sort) })
      : finishJob(job.kind, job.keyspace),
  ]);
  return AT_ONCE;
}

/** The job's `sort` holds the position in the log. */
export async function convertLog(context: Context, listed: Job): Promise<number> {
  const { conversionStore: store, vault } = context;
  const [table, job] = (await current(context, listed)) ?? [];
  if (table === undefined || job === undefined) return FINISHED;
  const dataKey = table.sealing?.dataKey;
  const reseal = (row: Row | undefined): Row | undefined => row && { ...row, text: vault.reseal(row.text, dataKey) };
  const resealLine = (text: string): string => {
    const line = parseLine(text);
    return printLine({ ...line, before: reseal(line.before), after: reseal(line.after) });
  };
  // This also puts every committed change in order. Later ones are written under the present key.
  const head = await context.logStore.positionAt(table.id, Infinity);
  const parts = await store.nextParts(table.id, Number(job.position.sort));
  const resealed = await vault.withKeys(() =>
    parts.map(({ start, lines }) => ({ start, lines: lines.map(resealLine) })),
  );
  const changed = resealed.filter(({ lines }, part) => lines.some((line, at) => line !== parts[part]?.lines[at]));
  const last = parts.at(-1);
  if (last !== undefined) {
    const sort = `${last.start + last.lines.length}`.padStart(POSITION_DIGITS, '0');
    await store.swapParts(table, changed, job, { partition: job.position.partition, sort });
    if (last.start + last.lines.length < head) return AT_ONCE;
  }
  return finish(context, table);
}

async function finish({ jobStore, tableStore, catalog }: Context, table: Table): Promise<number> {
  // The rows of a dropped index count too, until they have been purged.
  const isUnfinished = ({ kind, tableName }: Job): boolean =>
    tableName === table.name && ['convert', 'purge'].includes(kind);
  if ((await jobStore.pending()).some(isUnfinished)) return WAITING_PAUSE;
  const { definition, sealing } = table;
  const encryption = sealing?.dataKey === undefined ? undefined : { ...definition.encryption, converting: undefined };
  await tableStore.replace(table, JSON.stringify({ ...definition, encryption }), [
    finishJob('convert-log', table.id),
    ...(encryption ? [forgetPlainHotKeys(sealedKeyspaces(table.id, definition))] : []),
  ]);
  catalog.forget(table.name);
  return FINISHED;
}
