import { changeTable } from '../changes/change-table.ts';
import type { Context } from '../context.ts';
import { specificationFor, updatedEncryption } from '../encryption/table-encryption.ts';
import { addJob } from '../storage/job-store.ts';
import type { Call } from '../storage/round-trip.ts';
import type { IndexDefinition, Replication, SharedSetting, TableDefinition } from '../tables/definition.ts';
import type { Table } from '../tables/table.ts';
import { indexShape, regionsOf, SHARED_SETTINGS } from './shared-settings.ts';

interface Adoption {
  readonly context: Context;
  readonly table: Table;
  readonly theirs: TableDefinition;
}

type Throughput = Pick<TableDefinition, 'ProvisionedThroughput' | 'OnDemandThroughput'>;

type Adopted = Promise<{ changed: Partial<TableDefinition>; calls?: Call[] }>;

const ADOPT: Record<SharedSetting, (adoption: Adoption) => Adopted> = {
  regions: adoptRegions,
  indexes: adoptIndexes,
  timeToLive: adoptTimeToLive,
  encryption: adoptEncryption,
};

/** Takes over one shared setting that another replica changed later, and returns whether there was one. */
export async function adoptSetting(context: Context, table: Table, theirs: TableDefinition): Promise<boolean> {
  const { stamps } = table.definition.replication as Replication;
  const theirStamps = (theirs.replication as Replication).stamps;
  const setting = SHARED_SETTINGS.find((each) => theirStamps[each] > stamps[each]);
  if (setting === undefined) return false;
  const { changed, calls } = await ADOPT[setting]({ context, table, theirs });
  const definition = { ...table.definition, ...changed };
  const replication = definition.replication && {
    ...definition.replication,
    stamps: { ...stamps, [setting]: theirStamps[setting] },
  };
  await changeTable(context, table, { ...definition, replication }, calls);
  return true;
}

/** With no other Region left, the table is an ordinary one again. */
export function withOthers(replication: Replication, others: readonly string[]): Replication | undefined {
  if (others.length === 0) return undefined;
  const { copyingTo, others: known } = replication;
  return {
    ...replication,
    others,
    copyingTo: others.filter((region) => copyingTo.includes(region) || !known.includes(region)),
  };
}

async function adoptRegions({ table, theirs }: Adoption): Adopted {
  const replication = table.definition.replication as Replication;
  const regions = regionsOf(theirs);
  const others = regions.includes(replication.region) ? regions.filter((region) => region !== replication.region) : [];
  return { changed: { replication: withOthers(replication, others) } };
}

async function adoptIndexes({ context, table, theirs }: Adoption): Adopted {
  const ours = table.definition;
  const shapeOf = (index: IndexDefinition, { AttributeDefinitions }: TableDefinition): string => {
    const types = index.KeySchema.map((key) =>
      AttributeDefinitions.find((each) => each.AttributeName === key.AttributeName),
    );
    return JSON.stringify([indexShape(index), types]);
  };
  // Throughput is each replica's own, but must suit the billing mode.
  const rebilled = ours.BillingMode !== theirs.BillingMode;
  const throughputOf = ({ ProvisionedThroughput, OnDemandThroughput }: Throughput): Throughput =>
    rebilled ? { ProvisionedThroughput, OnDemandThroughput } : {};
  const calls: Call[] = [];
  const indexes: IndexDefinition[] = [];
  for (const index of theirs.indexes) {
    const same = ours.indexes.find((each) => shapeOf(each, ours) === shapeOf(index, theirs));
    const keyspace = same?.keyspace ?? ((await context.tableStore.newKeyspaces(1))[0] as number);
    indexes.push(same ? { ...same, ...throughputOf(index) } : { ...index, keyspace, backfilling: true });
    if (same === undefined) calls.push(addJob('backfill', keyspace, table.name));
  }
  for (const index of ours.indexes)
    if (!indexes.some(({ keyspace }) => keyspace === index.keyspace))
      calls.push(addJob('purge', index.keyspace, table.name));
  const { AttributeDefinitions, BillingMode } = theirs;
  return { changed: { indexes, AttributeDefinitions, BillingMode, ...throughputOf(theirs) }, calls };
}

async function adoptTimeToLive({ context, table, theirs }: Adoption): Adopted {
  const attribute = theirs.timeToLive?.attribute;
  if (attribute === table.definition.timeToLive?.attribute) return { changed: {} };
  if (attribute === undefined) return { changed: { timeToLive: undefined } };
  const [keyspace] = (await context.tableStore.newKeyspaces(1)) as [number];
  return { changed: { timeToLive: { attribute, keyspace } } };
}

/** Each Region has data keys of its own. */
async function adoptEncryption({ context, table, theirs }: Adoption): Adopted {
  const specification = specificationFor(context, theirs.encryption);
  return { changed: { encryption: await updatedEncryption(context, specification, table.definition.encryption) } };
}
