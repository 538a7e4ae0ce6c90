// UpdateTable's ReplicaUpdates.

import { randomUUID } from 'node:crypto';
import type { ReplicaUpdate } from '@keyweave/core/engine/replica-operations';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { KeyweaveError } from '@keyweave/core/errors';
import { addTable, changeTable, dropTable } from '../changes/change-table.ts';
import { newStream } from '../changes/stream.ts';
import type { Context } from '../context.ts';
import { requestedEncryption, specificationFor } from '../encryption/table-encryption.ts';
import type { Handler } from '../operations/operation.ts';
import type { Link } from '../storage/link-store.ts';
import { writeStamp } from '../storage/stamps.ts';
import type { Replication, TableDefinition } from '../tables/definition.ts';
import { describe } from '../tables/description.ts';
import type { Table } from '../tables/table.ts';
import { readList } from '../tables/table-members.ts';
import { Constraints, tableNameOf } from '../validation/constraints.ts';
import { invalid } from '../validation/invalid.ts';
import { refuseUnsupported } from '../validation/request-members.ts';
import { withOthers } from './adopt-settings.ts';
import { peerContext } from './peers.ts';
import { findReplica, type Replica, sendChanges } from './sender.ts';

export const updateReplicas: Handler<'UpdateTable'> = async (context, input) => {
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  const updates = readList(check, input.ReplicaUpdates, 'replicaUpdates', (update, path) =>
    readUpdate(check, update, path),
  );
  check.finish();
  const {
    TableName: _,
    ReplicaUpdates: __,
    MultiRegionConsistency,
    ...rest
  } = input as typeof input & { MultiRegionConsistency?: string };
  if (MultiRegionConsistency !== 'EVENTUAL') refuseUnsupported(input, ['MultiRegionConsistency']);
  const [update] = updates;
  if (update === undefined || updates.length > 1 || Object.values(rest).some((member) => member != null)) {
    throw invalid('A request with ReplicaUpdates must create or delete one replica, and change nothing else');
  }
  await context.catalog.require(name);
  await context.catalog.withTablesEvenIfFilling([name], (tables) => {
    const table = tables[0] as Table;
    if (table.definition.loading) throw new ServiceError('ResourceInUseException', `Table is being created: ${name}`);
    const own = table.definition.replication?.region ?? context.region;
    const region = (update.Create ?? update.Delete)?.RegionName as string;
    if (own !== context.region)
      throw invalid(`${name} is in the Region ${own}, and this engine was given the Region ${context.region}`);
    if (region === own) throw invalid(`${region} is this table's own Region. Send the request to another replica`);
    return (update.Create ? addReplica : removeReplica)(context, table, region).catch((error: unknown) => {
      if (!(error instanceof KeyweaveError)) throw error;
      throw new KeyweaveError(error.code, `Could not change the replica in ${region}. ${error.message}`);
    });
  });
  return { TableDescription: describe(name, (await context.catalog.require(name)).definition, context.clock) };
};

function readUpdate(check: Constraints, update: ReplicaUpdate, path: string): ReplicaUpdate {
  refuseUnsupported(update, ['Update']);
  if ((update.Create == null) === (update.Delete == null))
    throw invalid('A replica update has either Create or Delete');
  const action = update.Create ?? update.Delete;
  const actionPath = `${path}.${update.Create == null ? 'delete' : 'create'}`;
  if (check.optional(action, actionPath, 'map')) {
    check.required(action.RegionName, `${actionPath}.regionName`, 'string');
    // Settings for one replica alone.
    refuseUnsupported(
      action,
      Object.keys(action).filter((member) => member !== 'RegionName'),
    );
  }
  return update;
}

/** The other table is made first. If this is cut short, the same request finds it there and carries on. */
async function addReplica(context: Context, table: Table, region: string): Promise<void> {
  const { name, definition } = table;
  const others = definition.replication?.others ?? [];
  if (others.includes(region)) throw invalid(`${name} already has a replica in ${region}`);
  if (definition.replication?.copyingFrom) throw invalid(`This replica of ${name} is still being created`);
  if (!context.peers.has(region)) {
    const known = [...context.peers.keys()].join(', ') || 'none';
    throw invalid(`This engine has no peer for the Region ${region.slice(0, 64)}. Its peers are: ${known}`);
  }
  const current = definition.replication ?? (await firstReplication(context, table));
  const stamps = {
    ...current.stamps,
    regions: writeStamp(current.stamps.regions, Math.floor(context.clock.now()), context.region),
  };
  const replication = withOthers({ ...current, stamps }, [...others, region]) as Replication;
  const stream = definition.stream?.enabled ? definition.stream : newStream('NEW_AND_OLD_IMAGES', definition.stream);
  const global = { ...definition, stream, replication };

  const peer = peerContext(context, region);
  if (!(await addTable(peer, name, await replicaDefinition(peer, global, region)))) {
    const existing = await findReplica(peer, { ...table, definition: global }, region);
    if (existing?.definition.replication?.copyingFrom !== context.region) {
      throw new ServiceError('ResourceInUseException', `A table named ${name} already exists in ${region}`);
    }
  }
  await changeTable(context, table, global);
}

async function firstReplication({ tableStore, region }: Context, { definition }: Table): Promise<Replication> {
  const [keyspace] = (await tableStore.newKeyspaces(1)) as [number];
  const stamps = { regions: '', indexes: '', timeToLive: '', encryption: '' };
  return { id: definition.TableId, region, others: [], keyspace, copyingTo: [], stamps };
}

async function replicaDefinition(peer: Context, source: TableDefinition, region: string): Promise<TableDefinition> {
  const replication = source.replication as Replication;
  const keyspaces = await peer.tableStore.newKeyspaces(source.indexes.length + 2);
  const nextKeyspace = (): number => keyspaces.pop() as number;
  return {
    TableId: randomUUID(),
    CreationDateTime: Date.now() / 1000,
    KeySchema: source.KeySchema,
    AttributeDefinitions: source.AttributeDefinitions,
    BillingMode: source.BillingMode,
    ProvisionedThroughput: source.ProvisionedThroughput,
    OnDemandThroughput: source.OnDemandThroughput,
    TableClass: source.TableClass,
    DeletionProtectionEnabled: false,
    Tags: [],
    encryption: await requestedEncryption(peer, specificationFor(peer, source.encryption)),
    indexes: source.indexes.map((index) => ({ ...index, keyspace: nextKeyspace(), backfilling: undefined })),
    stream: source.stream && newStream(source.stream.view),
    timeToLive: source.timeToLive && { ...source.timeToLive, keyspace: nextKeyspace() },
    replication: {
      ...replication,
      region,
      others: [replication.region, ...replication.others.filter((other) => other !== region)],
      keyspace: nextKeyspace(),
      copyingTo: [],
      copyingFrom: replication.region,
    },
  };
}

/** Deletes the Region's table, as on AWS. A Region that is no longer among the engine's peers is only let go of. */
async function removeReplica(context: Context, table: Table, region: string): Promise<void> {
  const { replication } = table.definition;
  if (!replication?.others.includes(region)) throw invalid(`${table.name} has no replica in ${region.slice(0, 64)}`);
  const peer = context.peers.get(region)?.context();
  if (peer && (await findReplica(peer, table, region))) {
    if (replication.copyingFrom === region)
      throw invalid(`The items of ${table.name} are still being copied from ${region}`);
    // That Region's background work may change its table meanwhile, which the retry on this one would not notice.
    await peer.catalog.withTablesEvenIfFilling([table.name], () => dropReplica(peer, { context, table }, region));
  }
  const others = replication.others.filter((other) => other !== region);
  await changeTable(context, table, { ...table.definition, replication: withOthers(replication, others) });
}

async function dropReplica(peer: Context, ours: Replica, region: string): Promise<void> {
  const theirs = await findReplica(peer, ours.table, region);
  if (theirs === undefined) return;
  if (theirs.definition.DeletionProtectionEnabled)
    throw invalid(`The replica in ${region} is protected against deletion`);
  await fetchUnsent({ context: peer, table: theirs }, ours);
  await dropTable(peer, theirs);
}

async function fetchUnsent(from: Replica, to: Replica): Promise<void> {
  const head = await from.context.logStore.positionAt(from.table.id, Infinity);
  const findLink = (): Promise<Link | undefined> => from.context.linkStore.find(from.table.id, to.context.region);
  for (let link = await findLink(); link && link.position < head; link = await findLink())
    await sendChanges(from, to, link);
}
