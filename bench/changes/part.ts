import { type PostgresEngine, postgres, type RegionOptions } from 'keyweave/postgres';
import { figure, table } from '../report.ts';
import { inScope } from '../scope.ts';
import { PER_SECOND } from './lag.ts';
import { replicaLag } from './replica-lag.ts';
import { streamCost } from './stream-cost.ts';
import { triggerLag } from './trigger-lag.ts';

/** What a stream costs a table's writers, and how far a replica and a trigger are behind them, on a PostgreSQL server. */
export function run(): Promise<string> {
  return inScope(async ({ newDatabase, closing }) => {
    const open = (url: string, regions: RegionOptions = {}): PostgresEngine => closing(postgres({ url, ...regions }));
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
  });
}
