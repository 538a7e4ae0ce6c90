import { Worker } from 'node:worker_threads';
import { openEmbedded } from '../embedded/index.ts';
import { type Connections, embeddedConnections } from '../storage/connections.ts';
import { TimeShared } from '../storage/time-shared.ts';

interface Running {
  readonly realm: object;
  stop(): Promise<void>;
}

const RUNNING = Symbol.for('keyweave.testing');
/** jest gives each test file new modules and globals, but one of Node's own classes is the same for the whole process. */
const processWide = Worker as { [RUNNING]?: Running[] };

let shared: Promise<TimeShared> | undefined;

async function start(): Promise<TimeShared> {
  // Otherwise each test file that a process has run would leave a PostgreSQL in its memory.
  const running = processWide[RUNNING] ?? [];
  processWide[RUNNING] = running.filter(({ realm }) => realm === globalThis);
  await Promise.all(running.filter(({ realm }) => realm !== globalThis).map((earlier) => earlier.stop()));
  const database = await TimeShared.install(embeddedConnections(await openEmbedded({ memory: true })));
  processWide[RUNNING].push({ realm: globalThis, stop: () => database.close() });
  return database;
}

/** An empty database in the PostgreSQL that this test file shares, which starts on first use. */
export async function emptyDatabase(): Promise<Connections> {
  shared ??= start().catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  return (await shared).database();
}
