import fc from 'fast-check';
import { type Engine, upgrade } from 'keyweave';
import * as z from 'zod';
import type { Target } from '../support/engines.ts';
import { BY_STATUS, keyOf, OLD_KEY, problemsOf, RENAME, Releases, range } from './support.ts';

const ITEMS = 9;
const WRITERS = 3;
const KEYS = [OLD_KEY, { ...OLD_KEY, sk: 'ORDER#{orderId}' }, { pk: 'B#{customerId}', sk: '{orderId}', shards: 2 }];

const step = fc.record({
  verb: fc.constantFrom('add', 'pay', 'delete', 'put', 'rename', 'query'),
  slot: fc.nat(ITEMS / WRITERS),
});
const scenario = fc.record({
  key: fc.constantFrom(...KEYS),
  renames: fc.boolean(),
  isUnique: fc.boolean(),
  writers: fc.array(fc.array(step, { minLength: 3, maxLength: 8 }), { minLength: WRITERS, maxLength: WRITERS }),
  /** Each dies at this request, which may or may not have reached the table. */
  kills: fc.array(fc.record({ at: fc.integer({ min: 4, max: 12 }), lands: fc.boolean() }), { maxLength: 2 }),
  delays: fc.array(fc.nat(4), { minLength: 17, maxLength: 17 }),
});
type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

function delayed(engine: Engine, delays: number[], kill?: Scenario['kills'][number]): Engine {
  let sent = 0;
  return {
    async send(operation, input, options) {
      const turn = ++sent;
      await new Promise((resolve) => setTimeout(resolve, delays[turn % delays.length]));
      if (!kill || turn < kill.at) return engine.send(operation, input, options);
      if (turn === kill.at && kill.lands) await engine.send(operation, input, options);
      throw new Error('killed');
    },
    close: async () => undefined,
  };
}

async function play(target: Target, { key, renames, isUnique, writers, kills, delays }: Scenario): Promise<void> {
  const releases = new Releases(target);
  const [email, unique] = [z.string(), isUnique ? ['email'] : []];
  await releases.first(ITEMS, { fields: { qty: z.number(), email }, unique }, (n) => ({ email: `e${n}` }));
  const amount = renames ? 'quantity' : 'qty';
  const change = { ...(renames && RENAME), ...(key !== OLD_KEY && { key: OLD_KEY }) };
  const upgrades = Object.keys(change).length > 0 ? [upgrade(change)] : [];
  const start = releases.build({ fields: { [amount]: z.number(), email }, key, unique, upgrades, indexes: BY_STATUS });
  await start().push({ backfill: false });
  const fresh = (n: number): Record<string, unknown> => ({ ...keyOf(n), status: 'open', [amount]: n, email: `e${n}` });
  const expected = new Map(range(ITEMS).map((n) => [n, fresh(n)]));
  const sorted = (items: Record<string, unknown>[]) =>
    items.toSorted((a, b) => (`${a.orderId}` < `${b.orderId}` ? -1 : 1));

  // Each writer has a partition of its own, so it knows what every read must give.
  const writing = writers.map(async (steps, writer) => {
    const { Order } = start(delayed(target.engine, delays.slice(writer + 1)));
    for (const [turn, { verb, slot }] of steps.entries()) {
      const n = slot * WRITERS + writer;
      const item = expected.get(n);
      if (verb === 'query') {
        const { customerId } = keyOf(n);
        const own = [...expected.values()].filter((each) => each.customerId === customerId);
        expect(await Order.query({ customerId }).consistent().all()).toEqual(sorted(own));
      } else if (verb === 'delete') {
        await Order.delete(keyOf(n));
        expected.delete(n);
      } else if (verb === 'put' || !item) {
        await Order[item ? 'put' : 'create'](fresh(n));
        expected.set(n, fresh(n));
      } else {
        const set = { add: {}, pay: { status: 'paid' }, rename: { email: `e${n}.${turn}` } }[verb];
        await Order.update(keyOf(n), { set, add: { [amount]: 1 } });
        expected.set(n, { ...item, ...set, [amount]: (item[amount] as number) + 1 });
      }
      const next = (n + WRITERS) % ITEMS;
      expect(await Order.get(keyOf(next), { consistent: true })).toEqual(expected.get(next));
    }
  });
  const migrating = (async () => {
    for (const kill of kills)
      await start(delayed(target.engine, delays, kill))
        .migrate({ segments: 2 })
        .catch((error: Error) => expect(error.message).toContain('killed'));
    expect((await start(delayed(target.engine, delays)).migrate({ segments: 2 })).tables[0].problems).toEqual([]);
  })();
  await Promise.all([...writing, migrating]);

  const db = start();
  const indexed = await Promise.all(['open', 'paid'].map((status) => db.Order.byStatus({ status }).all()));
  expect(sorted(indexed.flat())).toEqual(sorted([...expected.values()]));
  expect(await releases.stored()).toHaveLength(expected.size);
  expect(await problemsOf(db)).toEqual([]);
}

export function races(target: Target): void {
  const numRuns = Number(process.env.KEYWEAVE_TEST_RUNS ?? 6);
  const seed = Number(process.env.KEYWEAVE_TEST_SEED ?? target.name.length);
  test(
    'a migration that races writers, and is killed, loses and hides nothing',
    () =>
      fc.assert(
        fc.asyncProperty(scenario, (each) => play(target, each)),
        { numRuns, seed, endOnFailure: true },
      ),
    numRuns * 10_000,
  );
}
