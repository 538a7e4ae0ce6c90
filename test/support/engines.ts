import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import type { Engine } from 'keyweave';
import { createTestDatabase, describeOnServer } from './postgres-server.ts';

export type EngineName = 'embedded' | 'server' | 'serve' | 'dynalite' | 'aws';

/** What dynalite does not do as DynamoDB does. */
const DYNALITE_LACKS = [
  'transactions',
  'addIndex',
  'indexCapacity',
  'itemOnConditionFailure',
  'documentEquality',
  'streams',
  'ttl',
] as const;

/** `immediateIndexes`: a GSI shows a write as soon as it is acknowledged, which AWS does not promise. */
export type Feature = (typeof DYNALITE_LACKS)[number] | 'immediateIndexes';

export interface Target {
  readonly name: EngineName;
  /** Shared by the block's tests, and closed after them. Read it inside a test or a hook. */
  readonly engine: Engine;
  supports(feature: Feature): boolean;
  /** A name that no other run uses. The table is deleted after the block. */
  tableName(label?: string): string;
}

type Defer = (cleanUp: () => unknown) => void;

interface Kind {
  lacks: readonly Feature[];
  open(defer: Defer): Promise<Engine>;
}

// Each kind imports what it needs when it opens, so that a narrowed run loads no more than that.
const KINDS: Record<EngineName, Kind> = {
  embedded: { lacks: [], open: openEmbedded },
  server: { lacks: [], open: openOnServer },
  serve: { lacks: [], open: openThroughServe },
  dynalite: { lacks: DYNALITE_LACKS, open: openOnDynalite },
  aws: { lacks: ['immediateIndexes'], open: async () => (await import('keyweave/aws')).aws() },
};

/** Runs one block of tests on every engine, or on those that KEYWEAVE_TEST_ENGINES lists. */
export function describeEachEngine(title: string, body: (target: Target) => void): void {
  for (const name of chosenEngines()) {
    (name === 'server' ? describeOnServer : describe)(`${title} (${name})`, () => body(createTarget(name)));
  }
}

function chosenEngines(): EngineName[] {
  const available = Object.keys(KINDS).filter((name) => name !== 'aws' || process.env.KEYWEAVE_TEST_AWS);
  const chosen = process.env.KEYWEAVE_TEST_ENGINES?.split(',').map((name) => name.trim()) ?? available;
  const unknown = chosen.find((name) => !available.includes(name));
  if (unknown !== undefined) {
    throw new Error(`KEYWEAVE_TEST_ENGINES lists "${unknown}". Choose from: ${available.join(', ')}.`);
  }
  return chosen as EngineName[];
}

function createTarget(name: EngineName): Target {
  const { lacks, open } = KINDS[name];
  const prefix = `keyweave-test-${randomUUID().slice(0, 13)}-`;
  const cleanUps: (() => unknown)[] = [];
  let tables = 0;
  let engine: Engine | undefined;

  beforeAll(async () => {
    const opened = await open((cleanUp) => cleanUps.unshift(cleanUp));
    cleanUps.unshift(() => opened.close());
    // Every other store is thrown away whole.
    if (name === 'aws') cleanUps.unshift(() => deleteTables(opened, prefix));
    engine = opened;
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });

  return {
    name,
    get engine(): Engine {
      if (!engine) throw new Error(`The ${name} engine is not open. Read target.engine inside a test or a hook.`);
      return engine;
    },
    supports: (feature) => !lacks.includes(feature),
    tableName: (label = 'table') => `${prefix}${label}-${++tables}`,
  };
}

async function openEmbedded(): Promise<Engine> {
  const { postgres } = await import('keyweave/postgres');
  return postgres({ memory: true });
}

async function openOnServer(defer: Defer): Promise<Engine> {
  const { postgres } = await import('keyweave/postgres');
  const database = await createTestDatabase();
  defer(database.drop);
  return postgres({ url: database.url });
}

async function openThroughServe(defer: Defer): Promise<Engine> {
  const { serve } = await import('keyweave/postgres');
  const store = await (process.env.KEYWEAVE_TEST_DATABASE_URL ? openOnServer(defer) : openEmbedded());
  defer(() => store.close());
  const server = await serve(store, { host: '127.0.0.1', port: 0 });
  defer(() => server.close());
  return awsAt(server.url);
}

async function openOnDynalite(defer: Defer): Promise<Engine> {
  const dynalite: (options: object) => Server = require('dynalite');
  const server = dynalite({ createTableMs: 0, deleteTableMs: 0, updateTableMs: 0 }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  defer(() => new Promise((resolve) => server.close(resolve)));
  return awsAt(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}

async function awsAt(endpoint: string): Promise<Engine> {
  const { aws } = await import('keyweave/aws');
  return aws({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } });
}

async function deleteTables(engine: Engine, prefix: string): Promise<void> {
  const { TableNames } = await engine.send('ListTables', { ExclusiveStartTableName: prefix });
  for (const TableName of TableNames.filter((name) => name.startsWith(prefix))) {
    // DynamoDB refuses to delete a table that is still being created or changed.
    const status = async (): Promise<string> => (await engine.send('DescribeTable', { TableName })).Table.TableStatus;
    while (['CREATING', 'UPDATING'].includes(await status())) await setTimeout(1000);
    await engine.send('DeleteTable', { TableName });
  }
}
