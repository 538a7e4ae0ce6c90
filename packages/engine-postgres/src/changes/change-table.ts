// What must be committed with a change to a table's stream, TTL or replicas follows from its definitions before and after.

import type { Context } from '../context.ts';
import { conversionCalls } from '../encryption/convert.ts';
import { checkQuotas } from '../fidelity/quotas.ts';
import { keepAsBackup, recoveryCalls } from '../recovery/continuous.ts';
import { withChangeTimes } from '../replication/shared-settings.ts';
import { addJob } from '../storage/job-store.ts';
import { forgetCapacity } from '../storage/ledger-store.ts';
import { addLink, dropLink, restartCopies } from '../storage/link-store.ts';
import { stopHold } from '../storage/log-store.ts';
import type { Call } from '../storage/round-trip.ts';
import type { TableChange } from '../storage/table-store.ts';
import type { TableDefinition } from '../tables/definition.ts';
import type { Table } from '../tables/table.ts';
import { STREAM_PREFIX, startStream } from './stream.ts';

/** A table that is being created has no `before`, and one that is being deleted no `after`. */
interface Transition {
  readonly table: { readonly id: number; readonly name: string };
  readonly before: TableDefinition | undefined;
  readonly after: TableDefinition | undefined;
  readonly now: number;
}

function transitionCalls(transition: Transition): Call[] {
  return [
    ...streamCalls(transition),
    ...timeToLiveCalls(transition),
    ...replicaCalls(transition),
    ...recoveryCalls(transition.table, transition.before?.recovery, transition.after?.recovery),
    ...conversionCalls(transition.table, transition.before, transition.after),
  ];
}

/** Creates a table whose indexes have their keyspaces, together with `callsFor` its id and `change`. Returns false if the name is taken. */
export async function addTable(
  context: Context,
  name: string,
  after: TableDefinition,
  callsFor: (id: number) => Call[] = () => [],
  change?: TableChange,
): Promise<boolean> {
  if (context.hardships) checkQuotas(undefined, after, context.clock.now() / 1000);
  const [id] = (await context.tableStore.newKeyspaces(1)) as [number];
  const calls = [
    ...transitionCalls({ table: { id, name }, before: undefined, after, now: context.clock.now() }),
    ...callsFor(id),
  ];
  const created = await context.tableStore.create(name, id, JSON.stringify(after), calls, change);
  if (created && calls.length > 0) context.background.wake();
  return created;
}

export async function dropTable(context: Context, table: Table): Promise<void> {
  const keyspaces = [table.id, ...table.indexes.map((index) => index.keyspace)];
  const purge = (keyspace: number): Call => addJob('purge', keyspace, table.name);
  await context.tableStore.remove(table, [
    table.definition.recovery ? await keepAsBackup(context, table) : purge(table.id),
    ...table.indexes.map((index) => purge(index.keyspace)),
    forgetCapacity(keyspaces),
    ...transitionCalls({ table, before: table.definition, after: undefined, now: context.clock.now() }),
  ]);
  context.catalog.forget(table.name);
  context.accounts.forget(table.id);
  context.background.wake();
}

/** Commits a new definition, with `calls` and all that follows from it. Rejects with `StaleTable` if the table has changed. */
export async function changeTable(
  context: Context,
  table: Table,
  definition: TableDefinition,
  calls: readonly Call[] = [],
): Promise<void> {
  const now = context.clock.now();
  const before = table.definition;
  const after = withChangeTimes(before, definition, now);
  if (context.hardships) checkQuotas(before, after, now / 1000);
  const dropped = before.indexes
    .map(({ keyspace }) => keyspace)
    .filter((id) => !after.indexes.some(({ keyspace }) => keyspace === id));
  await context.tableStore.replace(table, JSON.stringify(after), [
    ...calls,
    ...(dropped.length > 0 ? [forgetCapacity(dropped)] : []),
    ...transitionCalls({ table, before, after, now }),
  ]);
  context.catalog.forget(table.name);
  context.background.wake();
}

function streamCalls({ table, before, after, now }: Transition): Call[] {
  const old = before?.stream?.enabled ? before.stream : undefined;
  const next = after?.stream?.enabled ? after.stream : undefined;
  if (old?.label === next?.label) return [];
  return [
    ...(old ? [stopHold(table, STREAM_PREFIX + old.label, now)] : []),
    ...(after && next ? [startStream(table, next, after.KeySchema)] : []),
  ];
}

function timeToLiveCalls({ table, before, after }: Transition): Call[] {
  const old = before?.timeToLive?.keyspace;
  const next = after?.timeToLive?.keyspace;
  if (old === next) return [];
  return [
    ...(old ? [addJob('purge', old, table.name)] : []),
    ...(next ? [addJob('expire', next, table.name)] : []),
    ...(next && before ? [addJob('backfill', next, table.name)] : []),
  ];
}

function replicaCalls({ table, before, after }: Transition): Call[] {
  const old = before?.replication;
  const next = after?.replication;
  const removed = old?.others.filter((region) => !next?.others.includes(region)) ?? [];
  const added = next?.others.filter((region) => !old?.others.includes(region)) ?? [];
  return [
    ...removed.flatMap((region) => dropLink(table, region)),
    ...added.flatMap((region) => addLink(table, region)),
    // A Region that left may have sent a write to only some of the others, so all the items go round again.
    ...(before && next && next.stamps.regions !== old?.stamps.regions ? [restartCopies(table.id)] : []),
    ...(old && !next ? [addJob('purge', old.keyspace, table.name)] : []),
  ];
}
