// Adds an access pattern, changes the primary key and renames a field, while writers run and the migration is killed twice.
// KEYWEAVE_ITEMS sets the size of the table. KEYWEAVE_ENGINE is described in ../engine.ts.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { KeyweaveError } from 'keyweave';
import { exampleEngine } from '../engine.js';
import { createDb as createOldDb } from './before/db.gen.js';
import { createDb } from './db.gen.js';

const ITEMS = Number(process.env.KEYWEAVE_ITEMS ?? 2500);
const SEGMENTS = Math.min(8, Math.ceil(ITEMS / 5000));
const WRITERS = 4;

const engine = await exampleEngine();
const tablePrefix = `example-${randomUUID().slice(0, 8)}-`;
const keyOf = (number: number) => ({ customerId: `c${number % 5000}`, orderId: `o${number}` });

const oldDb = createOldDb(engine, { tablePrefix });
await oldDb.push();
await oldDb.Order.putMany(
  (function* () {
    for (let number = 0; number < ITEMS; number++) yield { ...keyOf(number), status: 'open' as const, qty: 1 };
  })(),
);
console.log(`Stored ${ITEMS} orders in the old shape`);

// The new release takes over. Its index is created, and its reads and writes work before any item is migrated.
const db = createDb(engine, { tablePrefix });
console.log(await db.push({ backfill: false }));

/** What each order's quantity must be, by what the writers were told. 0 is an order that was deleted. */
const expected: number[] = new Array(ITEMS).fill(1);
let writes = 0;
let isWriting = true;

async function write(writer: number): Promise<void> {
  while (isWriting) {
    const number = randomInt(Math.floor(ITEMS / WRITERS)) * WRITERS + writer;
    const key = keyOf(number);
    const quantity = expected[number] as number;
    assert.equal((await db.Order.get(key, { consistent: true }))?.quantity ?? 0, quantity);
    if (randomInt(10) === 0) assert.equal(await db.Order.query(key).consistent().count(), Math.sign(quantity));
    const deletes = quantity > 0 && randomInt(5) === 0;
    if (quantity === 0) await db.Order.create({ ...key, status: 'open', quantity: 1 });
    else if (deletes) await db.Order.delete(key);
    else await db.Order.update(key, { add: { quantity: 1 }, set: { status: 'paid' } });
    expected[number] = deletes ? 0 : quantity + 1;
    writes++;
    await setTimeout(5);
  }
}
const writers = Promise.all(Array.from({ length: WRITERS }, (_, writer) => write(writer)));

async function killAfter(items: number): Promise<void> {
  const child = fork(new URL('interrupted.ts', import.meta.url), [tablePrefix, `${SEGMENTS}`]);
  child.on('message', (changed: number) => changed >= items && child.kill('SIGKILL'));
  const [code, signal] = await once(child, 'exit');
  assert.ok(signal || code === 0, 'The migration failed');
  console.log(signal ? 'Killed the migration' : 'The migration finished before it could be killed');
}

/** Another process could not reach a database in memory, so without a server the migration is cut off in this one. */
async function abortAfter(items: number): Promise<void> {
  const stop = new AbortController();
  await db
    .with({ signal: stop.signal })
    .migrate({ segments: SEGMENTS, onProgress: ({ changed }) => changed >= items && stop.abort() })
    .catch((error: unknown) => {
      if (!(error instanceof KeyweaveError && stop.signal.aborted)) throw error;
      console.log('Aborted the migration');
    });
}

const interrupt = /^(aws|postgres)/.test(process.env.KEYWEAVE_ENGINE ?? '') ? killAfter : abortAfter;
await interrupt(ITEMS / 5);
await interrupt(ITEMS / 5);
const { ok, tables } = await db.migrate();
assert.ok(ok);
console.log(`The ${tables[0]?.resumed ? 'resumed' : 'last'} run changed ${tables[0]?.changed} items`);
isWriting = false;
await writers;

let found = 0;
for await (const { orderId, quantity } of db.Order.scan().consistent()) {
  assert.equal(quantity, expected[Number(orderId.slice(1))]);
  found++;
}
assert.equal(found, expected.filter((quantity) => quantity > 0).length);
console.log(`All ${found} orders are as ${writes} concurrent writes left them`);
console.log(`${await db.Order.byStatus({ status: 'paid' }).count()} are paid, by the new index`);
assert.deepEqual((await db.migrate({ verify: true })).tables[0]?.problems, []);
console.log('Verified: no problems');

await engine.send('DeleteTable', { TableName: `${tablePrefix}ledger` });
await db.close();
