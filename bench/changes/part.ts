import assert from 'node:assert/strict';
import { type PostgresEngine, postgres, type RegionOptions } from 'keyweave/postgres';
import { findServer, HOW_TO_PROVIDE_A_SERVER } from '../../test/support/find-server.ts';
import { createTestDatabase } from '../../test/support/postgres-server.ts';
import { figure, table } from '../report.ts';
import { PER_SECOND } from './lag.ts';
import { replicaLag } from './replica-lag.ts';
import { streamCost } from './stream-cost.ts';
import { triggerLag } from './trigger-lag.ts';

/** What a stream costs a table's writers, and how far a replica and a trigger are behind them, on a PostgreSQL server. */
export async function run(): Promise<string> {
  const server = await findServer();
  assert.ok(server, `This part needs a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  const cleanUps: (() => unknown)[] = [server.stop];
  const newDatabase = async (): Promise<string> => {
    const { url, drop } = await createTestDatabase(server.url);
    cleanUps.push(drop);
    return url;
  };
  const open = (url: string, regions: RegionOptions = {}): PostgresEngine => {
    const engine = postgres({ url, ...regions });
    cleanUps.push(() => engine.close());
    return engine;
  };
  try {
    const peers = { eu: { url: await newDatabase() }, us: { url: await newDatabase() } };
    const replica = await replicaLag(
      open(peers.eu.url, { region: 'eu', peers }),
      open(peers.us.url, { region: 'us', peers }),
    );
    const watched = await newDatabase();
    const trigger = await triggerLag(open(watched), open(watched));
    const lag = table(
      [`Lag at ${figure(PER_SECOND)} writes a second`, 'median', 'p99', 'worst'],
      [
        ['Replica', ...replica],
        ['Trigger', ...trigger],
      ],
    );
    const [plain, streamed] = [await newDatabase(), await newDatabase()];
    return `${await streamCost(open(plain), open(streamed))}\n\n${lag}`;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
