import { randomUUID } from 'node:crypto';
import { ServiceError } from '@keyweave/core/engine/service-error';
import * as z from 'zod';
import type { Target } from '../support/engines.ts';
import { BY_STATUS, failure, intercepted, keyOf, problemsOf, Releases, racedBy, range } from './support.ts';

const WITH_EMAIL = { fields: { qty: z.number(), email: z.string() } };

export function backfills(target: Target): void {
  test('push backfills a small table, and the guard then costs no request', async () => {
    const releases = new Releases(target);
    await releases.first(30);
    const sent: string[] = [];
    const db = releases.build({ indexes: BY_STATUS })(intercepted(target.engine, (name) => sent.push(name)));
    const count = () => db.Order.byStatus({ status: 'open' }).count();
    await expect(count()).rejects.toMatchObject(failure('IndexNotReady'));
    expect((await db.diff()).map(({ kind }: { kind: string }) => kind)).toEqual(['change', 'backfill']);
    expect(await db.push()).toEqual({
      steps: [expect.stringMatching(/add the index gsi1/), expect.stringMatching(/bring 30 items up to date/)],
      pending: [],
    });
    sent.length = 0;
    expect(await count()).toBe(30);
    expect(sent).toEqual(['Query']);
    expect(await db.diff()).toEqual([]);
  });

  test('push sends a large table to migrate', async () => {
    const releases = new Releases(target);
    const fields = { qty: z.number(), text: z.string() };
    await releases.first(45, { fields }, () => ({ text: 'x'.repeat(350_000) }));
    const db = releases.next({ fields, unique: ['qty'] });
    expect((await db.push()).pending).toEqual([
      expect.stringMatching(/large, so run `keyweave migrate` for Order.qty/),
    ]);
  });

  test('where PartiQL is not allowed, items are updated one by one', async () => {
    const releases = new Releases(target);
    await releases.first(30);
    const refuse = (name: string) =>
      name === 'BatchExecuteStatement' && Promise.reject(new ServiceError('AccessDeniedException', 'No'));
    const db = releases.build({ indexes: BY_STATUS })(intercepted(target.engine, refuse));
    await db.push();
    expect(await db.Order.byStatus({ status: 'open' }).count()).toBe(30);
  });

  test('a dry run writes nothing, and gives the cost that the run then has', async () => {
    const releases = new Releases(target);
    await releases.first(40);
    const start = releases.build({ indexes: BY_STATUS });
    expect(await start().push({ backfill: false })).toMatchObject({
      pending: [expect.stringMatching(/keyweave migrate/)],
    });
    const before = await releases.stored();
    const [planned] = (await start().migrate({ dryRun: true })).tables;
    expect(await releases.stored()).toEqual(before);
    expect(await problemsOf(start())).toHaveLength(40);
    let charged = 0;
    const counting = {
      ...intercepted(target.engine, () => undefined),
      async send(name: 'BatchExecuteStatement', input: object) {
        if (name !== 'BatchExecuteStatement') return target.engine.send(name, input as never);
        const output = await target.engine.send(name, { ...input, ReturnConsumedCapacity: 'TOTAL' } as never);
        charged += output.ConsumedCapacity?.[0]?.CapacityUnits ?? 0;
        return output;
      },
    };
    const [done] = (await start(counting as never).migrate({ segments: 1 })).tables;
    expect([planned.changed, planned.capacity.write]).toEqual([40, 80]);
    expect([done.changed, done.capacity.write, charged]).toEqual([40, 80, 80]);
    expect(await problemsOf(start())).toEqual([]);
  });

  test('a budget holds the writes back', async () => {
    const releases = new Releases(target);
    await releases.first(30);
    const start = releases.build({ indexes: BY_STATUS });
    await start().push({ backfill: false });
    const began = performance.now();
    await start().migrate({ writeCapacity: 100 });
    // At most ten writes go together, so the last waits for the two units of twenty others.
    expect(performance.now() - began).toBeGreaterThan(390);
  });

  test('a write or a delete between the scan and the rewrite wins', async () => {
    const releases = new Releases(target);
    await releases.first(2);
    const start = releases.build({ indexes: BY_STATUS });
    await start().push({ backfill: false });
    const db = start();
    const race = () => Promise.all([db.Order.update(keyOf(0), { set: { status: 'paid' } }), db.Order.delete(keyOf(1))]);
    const engine = racedBy(target.engine, 'BatchExecuteStatement', race);
    await start(engine).migrate({ segments: 1 });
    expect(await db.Order.byStatus({ status: 'paid' }).all()).toEqual([{ ...keyOf(0), status: 'paid', qty: 0 }]);
    expect(await releases.stored()).toHaveLength(1);
  });

  test('duplicates are reported by key, and new ones are refused meanwhile', async () => {
    const releases = new Releases(target);
    await releases.first(5, WITH_EMAIL, (n) => ({ email: `e${Math.min(n, 3)}` }));
    const db = releases.next({ ...WITH_EMAIL, unique: ['email'] });
    const create = () => db.Order.create({ ...keyOf(9), status: 'open', qty: 1, email: 'e1' });
    await expect(create()).rejects.toMatchObject(failure('IndexNotReady'));
    expect((await db.push()).pending).toEqual([expect.stringMatching(/Two Order items have the same email/)]);
    const { ok, tables } = await db.migrate();
    const [{ kind, key, otherKey }, ...others] = tables[0].problems;
    expect([ok, kind, [key.sk.S, otherKey.sk.S].sort(), others]).toEqual([false, 'duplicate', ['O#o3', 'O#o4'], []]);
    await expect(create()).rejects.toMatchObject(failure('UniqueViolation'));
    await db.Order.update(keyOf(Number(otherKey.sk.S.slice(3))), { set: { email: 'other' } });
    expect((await db.migrate()).ok).toBe(true);
    expect([await problemsOf(db), await db.diff()]).toEqual([[], []]);
  });

  test('a default given to an optional key field hides no item', async () => {
    const releases = new Releases(target);
    const indexes = { byTeam: { pk: 'TEAM#{team}', sk: '{orderId}' } };
    await releases.first(4, { fields: { qty: z.number(), team: z.string().optional() }, indexes });
    const db = releases.next({ fields: { qty: z.number(), team: z.string().default('none') }, indexes });
    await expect(db.Order.byTeam({ team: 'none' }).count()).rejects.toMatchObject(failure('IndexNotReady'));
    expect(await db.Order.scan().where({ team: 'none' }).count()).toBe(4);
    await db.push();
    expect(await db.Order.byTeam({ team: 'none' }).count()).toBe(4);
  });

  test('a backfill stores new defaults, so that a later one leaves old items as they were', async () => {
    const releases = new Releases(target);
    await releases.first(3);
    const fields = (tier: string) => ({
      tier: z.string().default(tier),
      token: z.string().default(() => randomUUID()),
    });
    await releases.next({ fields: fields('free') }).push();
    const items = await releases
      .next({ fields: fields('paid') })
      .Order.scan()
      .all();
    expect(items.map(({ tier }: { tier: string }) => tier)).toEqual(['free', 'free', 'free']);
    expect(new Set(items.map(({ token }: { token: string }) => token)).size).toBe(3);
  });

  test('a new derived field is worked out on reading, and a filter on it waits for the backfill', async () => {
    const releases = new Releases(target);
    await releases.first(3);
    const double = { schema: z.number(), from: ['qty'], value: ({ qty }: { qty: number }) => qty * 2 };
    const db = releases.next({ derived: { double } });
    const count = () => db.Order.scan().where({ double: 4 }).count();
    expect(await db.Order.get(keyOf(2))).toMatchObject({ double: 4 });
    await expect(count()).rejects.toMatchObject(failure('IndexNotReady'));
    await db.push();
    expect(await count()).toBe(1);
  });

  test('a field that becomes encrypted is sealed in old items', async () => {
    const releases = new Releases(target);
    await releases.first(3, WITH_EMAIL, (n) => ({ email: `secret${n}` }));
    const db = releases.next({ ...WITH_EMAIL, encrypted: ['email'] }, { encryptionKeys: ['k'.repeat(32)] });
    await db.push();
    expect(JSON.stringify(await releases.stored())).not.toContain('secret');
    expect(await db.Order.get(keyOf(1))).toMatchObject({ email: 'secret1' });
  });

  test('items stop expiring when the ttl leaves the model, and lose the keys of a retired pattern', async () => {
    const releases = new Releases(target);
    const fields = { qty: z.number(), until: z.date() };
    await releases.first(2, { fields, ttl: 'until', indexes: BY_STATUS }, () => ({ until: new Date('2100-01-01') }));
    const db = releases.next({ fields });
    const extras = async () =>
      (await releases.stored()).map((item) => ['_ttl', 'gsi1pk'].filter((name) => name in item));
    expect((await db.push()).pending).toEqual([expect.stringMatching(/did not delete the index gsi1/)]);
    expect(await extras()).toEqual([['gsi1pk'], ['gsi1pk']]);
    await db.migrate();
    expect(await extras()).toEqual([[], []]);
  });

  test('verify finds each kind of damage, and migrate mends what it can', async () => {
    const releases = new Releases(target);
    const version = { fields: { qty: z.number().max(100), email: z.string() }, unique: ['email'], indexes: BY_STATUS };
    const db = await releases.first(6, version, (n) => ({ email: `e${n}` }));
    const at = (n: number) => ({
      TableName: releases.name,
      Key: { pk: { S: `CUSTOMER#c${n % 3}` }, sk: { S: `O#o${n}` } },
    });
    const damage = (n: number, attribute: string, value: { S: string } | { N: string }) =>
      target.engine.send('UpdateItem', {
        ...at(n),
        UpdateExpression: `SET ${attribute} = :value`,
        ExpressionAttributeValues: { ':value': value },
      });
    await damage(0, 'gsi1pk', { S: 'STATUS#paid' });
    await damage(1, 'qty', { N: '101' });
    await damage(2, 'email', { S: 'changed' });
    await damage(3, 'orderId', { S: 'elsewhere' });
    await target.engine.send('DeleteItem', at(4));
    await target.engine.send('PutItem', { TableName: releases.name, Item: at(7).Key });
    const kinds = async () => (await problemsOf(db)).map(({ kind }: { kind: string }) => kind).sort();
    expect(await kinds()).toEqual(['invalid', 'invalid', 'marker', 'marker', 'marker', 'outdated']);
    expect((await db.migrate()).tables[0].unrecognised).toBe(1);
    expect(await kinds()).toEqual(['invalid', 'invalid']);
  });

  test('an interrupted run resumes from where the table says it had got to', async () => {
    const releases = new Releases(target);
    await releases.first(2600);
    const start = releases.build({ fields: { qty: z.number(), note: z.string().optional() } });
    const stop = new AbortController();
    const onProgress = ({ scanned }: { scanned: number }) => scanned >= 2000 && stop.abort();
    const run = start().with({ signal: stop.signal }).migrate({ segments: 1, onProgress });
    await expect(run).rejects.toMatchObject(failure('Aborted'));
    const sent: string[] = [];
    const [report] = (await start(intercepted(target.engine, (name) => sent.push(name))).migrate()).tables;
    expect(report).toMatchObject({ resumed: true, scanned: 2601 });
    expect(sent.filter((name) => name === 'Scan')).toEqual(range(2).map(() => 'Scan'));
    expect((await start().migrate()).tables[0].resumed).toBe(false);
  });

  test('a mistaken option starts no run', async () => {
    const db = new Releases(target).next();
    await expect(db.migrate({ dryrun: true })).rejects.toMatchObject(failure('InvalidInput', /dryrun/));
    await expect(db.migrate({ writeCapacity: Number.NaN })).rejects.toMatchObject(failure('InvalidInput'));
    await expect(db.migrate()).rejects.toMatchObject(failure('TableNotFound', /keyweave push/));
  });
}
