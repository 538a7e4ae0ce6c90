import { ServiceError } from 'keyweave';
import * as z from 'zod';
import { codeOf, column, type Db, failure, open, range, type Store, testWith } from './harness.ts';

function declare(table) {
  const id = z.string();
  const n = z.int().default(0);
  table.entity('Doc', { schema: z.object({ id, n }), key: { pk: 'DOC#{id}', sk: 'DOC' }, version: 'version' });
  table.entity('Pot', {
    schema: z.object({ id, n, note: z.object({ text: z.string().optional() }).optional() }),
    key: { pk: 'POT#{id}', sk: 'POT' },
    indexes: { byCount: { pk: 'POT#{id}', sk: '{n}' } },
  });
  table.entity('User', {
    schema: z.object({
      id,
      n,
      email: z.string().toLowerCase().optional(),
      team: z.string().optional(),
      nick: z.string().optional(),
      until: z.date().optional(),
    }),
    key: { pk: 'USER#{id}', sk: 'USER' },
    unique: ['email', ['team', 'nick']],
    ttl: 'until',
  });
  table.entity('Lease', {
    schema: z.object({ id, n, until: z.date() }),
    key: { pk: 'LEASE#{id}', sk: 'LEASE' },
    indexes: { lean: { pk: 'LEASE#{id}', project: 'keys' } },
    ttl: 'until',
  });
}

// Far enough ahead that no engine's own clock deletes these items.
const START = Date.parse('2100-01-01T00:00:00.250Z');

export function guardCases(target) {
  const transactional = testWith(target, 'transactions');
  let store: Store;
  let db: Db;
  let time: number;
  let a: object;
  let b: object;
  let email: string;
  let count = 0;
  beforeAll(async () => {
    store = await open(target, declare, { now: () => time });
    ({ db } = store);
  });
  beforeEach(() => {
    time = START;
    count++;
    [a, b, email] = [{ id: `a${count}` }, { id: `b${count}` }, `${count}@example.com`];
  });
  const read = (entity, key) => db[entity].get(key, { consistent: true });

  test('M22: the second writer with one version is refused', async () => {
    const doc = await db.Doc.create(a);
    expect(await db.Doc.put({ ...doc, n: 1 })).toEqual({ ...a, n: 1, version: 2 });
    const held = { if: { version: 1 } };
    const writes = [
      () => db.Doc.put(doc),
      () => db.Doc.put(a, held),
      () => db.Doc.update(a, { set: { n: 5 }, ...held }),
      () => db.Doc.upsert(a, { set: { n: 5 }, ...held }),
      () => db.Doc.delete(a, held),
    ];
    for (const write of writes) expect(await codeOf(write())).toBe('VersionConflict');
    expect((await db.Doc.put(a)).version).toBe(3);
    await db.Doc.delete(a);
    for (const write of writes) expect(await codeOf(write())).toBe('NotFound');
  });

  transactional('M23: a unique value has one owner at a time', async () => {
    await db.User.create({ ...a, email });
    await db.User.create({ ...b, email: `other${email}` });
    const before = await store.stored();
    for (const write of [
      () => db.User.update(b, { set: { email: email.toUpperCase() } }),
      () => db.User.put({ ...b, email }),
      () => db.User.create({ id: 'third', email }),
      () => db.User.upsert({ id: 'third', email }),
    ]) {
      const error = await failure(write());
      expect([error.code, error.details.fields]).toEqual(['UniqueViolation', ['email']]);
    }
    expect(await store.stored()).toEqual(before);
    await db.User.delete(a);
    await db.User.update(b, { set: { email } });
    await db.User.create({ ...a, email: `other${email}` });
    await db.User.deleteMany([a, b]);
    expect(await store.stored()).toHaveLength(before.length - 4);
  });

  transactional('a composite unique value needs all of its fields', async () => {
    await db.User.create({ ...a, team: 'x', nick: email });
    await db.User.create({ ...b, nick: email });
    await db.User.update(b, { set: { team: 'y' } });
    expect(await codeOf(db.User.update(b, { set: { team: 'x' } }))).toBe('UniqueViolation');
  });

  transactional('a constraint that was added later lets no duplicate in before it is pushed', async () => {
    const options = { schema: z.object({ id: z.string(), email: z.string() }), key: { pk: '{id}', sk: 'USER' } };
    const old = await open(target, (table) => table.entity('User', options));
    await old.db.User.put({ ...a, email });
    const constrained = (table) => table.entity('User', { ...options, unique: ['email'] });
    const { db } = await open(target, constrained, { after: old, push: false });
    expect(await codeOf(db.User.create({ ...b, email }))).toBe('IndexNotReady');
    await db.push();
    expect(await codeOf(db.User.create({ ...b, email }))).toBe('UniqueViolation');
  });

  transactional('one of several racing clients gets a unique value', async () => {
    const create = (n) => store.createDb(store.engine).User.create({ id: `${a.id}-${n}`, email });
    const outcomes = await Promise.allSettled(range(6).map(create));
    expect(outcomes.map(({ reason }) => reason?.code ?? 'Created').sort()).toEqual([
      'Created',
      ...range(5).map(() => 'UniqueViolation'),
    ]);
  });

  transactional('the old item of a write with markers is the one that it replaced', async () => {
    await db.User.create({ ...a, email });
    const raced = () => store.racedBy(() => db.User.update(a, { add: { n: 1 } })).User;
    expect((await raced().put({ ...a, email: `new${email}` }, { return: 'old' })).n).toBe(1);
    expect((await raced().delete(a, { return: 'old' })).n).toBe(1);
  });

  test('M25: an expired item is absent, and its key is free', async () => {
    const lease = await db.Lease.create({ ...a, n: 5, until: new Date(START + 1) });
    expect((await store.stored()).find((item) => item.id?.S === a.id)._ttl.N).toBe(`${Math.ceil(START / 1000)}`);
    const reads = async () => [
      await read('Lease', a),
      await db.Lease.get(a, { select: ['id'] }),
      (await db.Lease.getMany([a]))[0],
      await db.Lease.query(a).first(),
      await db.Lease.lean(a).first(),
      await db.Lease.lean(a).count(),
      await db.Lease.scan().where(a).count(),
    ];
    expect(await reads()).toMatchObject([lease, a, lease, lease, a, 1, 1]);
    time++;
    expect((await reads()).filter(Boolean)).toEqual([]);
    const until = new Date(time + 1);
    expect(await codeOf(db.Lease.update(a, { set: { until } }))).toBe('NotFound');
    expect(await codeOf(db.Lease.put({ ...a, until }, { if: { n: 5 } }))).toBe('ConditionFailed');
    expect(await db.Lease.upsert({ ...a, until }, { add: { n: 1 } })).toEqual({ ...a, until, n: 1 });
    time++;
    expect((await db.Lease.create({ ...a, until: new Date(time + 1) })).n).toBe(0);
  });

  transactional('a unique value expires with its owner, who then cannot release it', async () => {
    await db.User.create({ ...a, email, until: new Date(START + 1) });
    await db.User.update(a, { set: { until: new Date(START + 2) } });
    time++;
    expect(await codeOf(db.User.create({ ...b, email }))).toBe('UniqueViolation');
    time++;
    await db.User.create({ ...b, email });
    time = START;
    await db.User.delete(a);
    expect(await codeOf(db.User.create({ ...a, email }))).toBe('UniqueViolation');
  });

  transactional('M21: a failed transaction names the action and the cause, and writes nothing', async () => {
    await db.Doc.create(a);
    await db.User.create({ ...a, email });
    const before = await store.stored();
    for (const [code, action] of [
      ['ConditionFailed', (tx) => tx.Doc.check(a, { if: { n: 1 } })],
      ['VersionConflict', (tx) => tx.Doc.delete(a, { if: { version: 9 } })],
      ['AlreadyExists', (tx) => tx.Doc.create(a)],
      ['NotFound', (tx) => tx.Doc.update(b, { set: { n: 1 } })],
      ['UniqueViolation', (tx) => tx.User.create({ ...b, email })],
      ['InvalidInput', (tx) => tx.Pot.delete(a)],
    ]) {
      const error = await failure(db.transact((tx) => [tx.Pot.create(a), action(tx)]));
      expect([error.code, error.details.action]).toEqual([code, 1]);
    }
    expect(await store.stored()).toEqual(before);
  });

  transactional('a transaction swaps unique values, and takes an update that changes nothing', async () => {
    await db.User.putMany([
      { ...a, email },
      { ...b, email: `b${email}` },
    ]);
    await db.Pot.putMany([a, b]);
    await db.transact((tx) => {
      tx.User.update(a, { set: { email: `b${email}` } });
      tx.User.update(b, { set: { email } });
      tx.Pot.update(a, { remove: ['note.text'] });
      tx.Pot.upsert(b);
    });
    const { User, Doc } = await db.transactGet({ User: [b, a, b], Doc: [a] });
    expect([column(User, 'email'), Doc]).toEqual([[email, `b${email}`, email], [undefined]]);
    await db.User.delete(b);
    await db.User.create({ ...b, email });
  });

  transactional('racing transfers keep their total', async () => {
    await db.Pot.putMany([a, b]);
    const transfer = (n) =>
      store.createDb(store.engine).transact((tx) => {
        tx.Pot.update(a, { add: { n: -n } });
        tx.Pot.update(b, { add: { n } });
      });
    await Promise.all(range(6).map(transfer));
    expect([await db.Pot.byCount({ ...a, n: -15 }).first(), await read('Pot', b)]).toEqual([
      { ...a, n: -15 },
      { ...b, n: 15 },
    ]);
  });

  transactional('a conflict with another transaction is retried', async () => {
    const conflicts = [
      new ServiceError('TransactionCanceledException', '', { CancellationReasons: [{ Code: 'TransactionConflict' }] }),
      undefined,
      new ServiceError('TransactionConflictException', ''),
    ];
    const busy = store.through((_operation, _input, pass) => {
      const conflict = conflicts.shift();
      return conflict ? Promise.reject(conflict) : pass();
    });
    await busy.transact((tx) => tx.Doc.create(a));
    expect((await busy.Doc.update(a, { add: { n: 1 } })).n).toBe(1);
  });
}
