// Run by part.ts, with the URLs of a database and of a server on it. Prints its Markdown tables as JSON.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { Engine, MigrateOptions } from 'keyweave';
import { aws } from 'keyweave/aws';
import { postgres } from 'keyweave/postgres';
import type * as z from 'zod';
import { figure, median, table } from '../report.ts';
import { createDb as createOldDb } from './before/db.gen.ts';
import type { order } from './before/model.ts';
import { createDb } from './db.gen.ts';

const ITEMS = 12_000;
const ROUNDS = 3;

function* orders(count: number): Generator<z.input<typeof order>> {
  for (let number = 0; number < count; number++) {
    yield {
      customerId: `c${number % 1000}`,
      orderId: `o${number}`,
      status: 'open',
      email: `buyer${number}@example.com`,
      placedAt: new Date(number * 60_000),
      total: number / 4,
      address: { street: `${number} Long Lane`, city: 'Leeds' },
      tags: ['gift', 'express'],
      note: 'n'.repeat(160),
    };
  }
}

async function rateOf(count: number, work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (count * 1000) / (performance.now() - started);
}

/** Runs `work` on a new table, and checks that the index then holds every item. */
async function onTable(
  engine: Engine,
  count: number,
  work: (db: ReturnType<typeof createDb>, tablePrefix: string) => Promise<number>,
): Promise<number> {
  const tablePrefix = `${randomUUID()}-`;
  const db = createDb(engine, { tablePrefix });
  const rate = await work(db, tablePrefix);
  assert.equal(await db.Order.byStatus({ status: 'open' }).count(), count);
  await engine.send('DeleteTable', { TableName: `${tablePrefix}ledger` });
  return rate;
}

function putRate(engine: Engine): Promise<number> {
  return onTable(engine, ITEMS, async (db) => {
    await db.push();
    return rateOf(ITEMS, () => db.Order.putMany(orders(ITEMS)));
  });
}

function backfillRate(engine: Engine, count = ITEMS, options: MigrateOptions = {}): Promise<number> {
  return onTable(engine, count, async (db, tablePrefix) => {
    const old = createOldDb(engine, { tablePrefix });
    await old.push();
    await old.Order.putMany(orders(count));
    await db.push({ backfill: false });
    return rateOf(count, async () => assert.equal((await db.migrate(options)).tables[0]?.changed, count));
  });
}

/** Items a second: filling an indexed table with `putMany`, and giving the same items their index keys. */
async function backfillRates(engines: Record<string, Engine>): Promise<string> {
  const rows: string[][] = [];
  for (const [name, engine] of Object.entries(engines)) {
    const [puts, backfills]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      puts.push(await putRate(engine));
      backfills.push(await backfillRate(engine));
    }
    const [put, backfill] = [median(puts), median(backfills)];
    rows.push([name, figure(put), figure(backfill), `**${(backfill / put).toFixed(2)}**`]);
  }
  return table(['Items a second', '`putMany`', 'backfill', 'ratio'], rows);
}

/** The most that a backfill keeps alive, on a table and on one of ten times its size. */
async function backfillMemory(engine: Engine): Promise<string> {
  const sizes = [ITEMS / 2, ITEMS * 5];
  const peaks: string[] = [];
  for (const count of sizes) {
    let [peak, sampled] = [0, 0];
    const onProgress = ({ scanned }: { scanned: number }): void => {
      if (scanned - sampled < count / 12) return;
      sampled = scanned;
      (gc as () => void)();
      peak = Math.max(peak, process.memoryUsage().heapUsed);
    };
    await backfillRate(engine, count, { onProgress });
    peaks.push(`${figure(peak / 2 ** 20)} MB`);
  }
  return table(['During a backfill', ...sizes.map((count) => `${figure(count)} items`)], [['Live heap', ...peaks]]);
}

const [url = '', endpoint = ''] = process.argv.slice(1);
const [direct, served] = [postgres({ url }), aws({ endpoint })];
const rates = await backfillRates({ '`postgres()`': direct, '`aws()` on `keyweave serve`': served });
console.log(JSON.stringify([rates, await backfillMemory(direct)]));
await Promise.all([direct.close(), served.close()]);
