import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { aws } from 'keyweave/aws';
import pg from 'pg';
import { findServer, HOW_TO_PROVIDE_A_SERVER } from '../../test/support/find-server.ts';
import { createTestDatabase } from '../../test/support/postgres-server.ts';
import { type Server, startDynalite, startServer } from '../processes.ts';
import { figure, median, ratio, table, versionOf } from '../report.ts';
import { fillTable, ITEMS, WORKLOADS, type Workload } from './workloads.ts';
import { runLoad } from './wrk.ts';

const ROUNDS = 5;
const SECONDS = 1;

/** Requests a second over HTTP: `keyweave serve` on a PostgreSQL server, against dynalite on disk. */
export async function run(): Promise<string> {
  const cleanUps: (() => unknown)[] = [];
  try {
    const folder = mkdtempSync(join(tmpdir(), 'keyweave-bench-'));
    cleanUps.push(() => rmSync(folder, { recursive: true }));
    const postgres = await findServer();
    assert.ok(postgres, `This part needs a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
    cleanUps.push(postgres.stop);
    const database = await createTestDatabase(postgres.url);
    cleanUps.push(database.drop);
    const postgresVersion = await checkDurable(database.url);
    const keyweave = await startServer(['dist/bin.js', 'serve', '--port', '0'], {
      KEYWEAVE_DATABASE_URL: database.url,
    });
    cleanUps.push(keyweave.stop);
    const dynalite = await startDynalite(join(folder, 'dynalite'));
    cleanUps.push(dynalite.stop);

    const contenders = [keyweave, dynalite].map((server) => ({ server, engine: aws({ endpoint: server.url }) }));
    cleanUps.push(
      ...contenders.map(
        ({ engine }) =>
          () =>
            engine.close(),
      ),
    );
    await Promise.all(contenders.map(({ engine }) => fillTable(engine)));

    const ours: number[] = [];
    const theirs: number[] = [];
    for (const workload of WORKLOADS) {
      const [our = 0, their = 0] = await measure(workload, contenders, join(folder, 'requests'));
      ours.push(our);
      theirs.push(their);
    }
    return table(
      ['Requests a second', ...WORKLOADS.map(({ name }) => name)],
      [
        [`Keyweave on PostgreSQL ${postgresVersion}, fsync on`, ...ours.map(figure)],
        [`dynalite ${versionOf('dynalite')} on disk, no fsync`, ...theirs.map(figure)],
        ['Keyweave over dynalite', ...ours.map((rate, column) => ratio(rate / (theirs[column] ?? 0)))],
      ],
    );
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

/** The median rate of each contender. They take turns, so that a slow spell of the machine falls on both. */
async function measure(
  workload: Workload,
  contenders: { server: Server; engine: ReturnType<typeof aws> }[],
  file: string,
): Promise<number[]> {
  const rates = contenders.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    // A stride with no factor in common with the count visits every item, in scattered order.
    const idAt = (position: number): number => ((position + round * 4_000) * 7_919) % ITEMS;
    const bodies = Array.from({ length: ITEMS }, (_, position) =>
      JSON.stringify(workload.request(idAt(position), round)),
    );
    writeFileSync(file, bodies.join('\n'));
    for (const [index, { server, engine }] of contenders.entries()) {
      const { answered, perSecond } = await runLoad(server.url, workload.operation, file, SECONDS);
      assert.ok(answered > 0, `${server.url} answered nothing.`);
      // wrk draws the first request to try the script, and does not send it.
      await workload.check(
        engine,
        Array.from({ length: answered }, (_, position) => idAt(position + 1)),
        round,
      );
      rates[index]?.push(perSecond);
    }
  }
  return rates.map(median);
}

/** Returns the server's version. */
async function checkDurable(url: string): Promise<string> {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query(
    "SELECT current_setting('fsync') AS fsync, current_setting('server_version') AS version",
  );
  await client.end();
  assert.equal(rows[0].fsync, 'on', 'The PostgreSQL server has fsync off, which would flatter Keyweave.');
  return rows[0].version.split(' ')[0];
}
