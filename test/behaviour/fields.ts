import { contains, exists, ne, not, size } from 'keyweave';
import * as z from 'zod';
import { codeOf, type Db, failure, open, SECRET, type Store, testWith } from './harness.ts';

const key = { pk: '{id}', sk: 'ITEM' };
const id = z.string();

export function fieldCases(target) {
  test('M24: every field type comes back as it went in', async () => {
    const fields = {
      text: [z.string(), 'a\u0000"\\😀'],
      emptyText: [z.string(), ''],
      numbers: [z.array(z.number()), [0, -1.5, 1e-7, 1e21, 0.1 + 0.2, Number.MAX_SAFE_INTEGER]],
      bigints: [z.array(z.bigint()), [10n, 123456789012345678901234567890n, -(10n ** 37n)]],
      flag: [z.boolean(), false],
      dates: [z.array(z.date()), [0, -1, 8.64e15, -8.64e15].map((time) => new Date(time))],
      bytes: [z.instanceof(Uint8Array), Uint8Array.of(0, 255)],
      choice: [z.enum(['a', 'b']), 'b'],
      nothing: [z.string().nullable(), null],
      nested: [z.object({ rows: z.array(z.object({ tags: z.set(z.string()) })) }), { rows: [{ tags: new Set() }] }],
      emptyList: [z.array(z.string()), []],
      emptySet: [z.set(z.string()), new Set()],
      optionalEmptySet: [z.set(z.string()).optional(), new Set()],
      emptiedDefault: [z.set(z.string()).default(new Set(['x'])), new Set()],
      numberSet: [z.set(z.number()), new Set([1, -2.5])],
      dateSet: [z.set(z.date()), new Set([new Date(5)])],
      constructor: [z.string(), 'a name that every object has'],
    };
    const part = (side) => Object.fromEntries(Object.entries(fields).map(([name, pair]) => [name, pair[side]]));
    const schema = z.object({ id, absent: z.string().optional(), filled: z.int().default(4), ...part(0) });
    const { db } = await open(target, (table) => table.entity('Thing', { schema, key }));
    const item = { id: '1', filled: 4, ...part(1) };
    expect(await db.Thing.create({ id: '1', ...part(1) })).toEqual(item);
    expect(await db.Thing.get(item, { consistent: true })).toEqual(item);
    expect(await db.Thing.update(item, { set: part(1) })).toEqual(item);
  });

  test('a value that cannot be stored is refused', async () => {
    const schema = z.object({ id, text: z.string().optional(), n: z.number().optional(), big: z.bigint().optional() });
    const { db, stored } = await open(target, (table) => table.entity('Thing', { schema, key }));
    for (const bad of [{ text: '\ud800' }, { text: 'x'.repeat(410_000) }, { n: 1e200 }, { big: 10n ** 39n + 1n }]) {
      expect(await codeOf(db.Thing.put({ id: '1', ...bad }))).toBe('InvalidInput');
    }
    expect(await stored()).toEqual([]);
  });

  describe('an item from before its fields had defaults', () => {
    let db: Db;
    let old: Store;
    beforeAll(async () => {
      const row = z.object({ name: z.string() });
      old = await open(target, (table) => table.entity('Thing', { schema: z.object({ id, rows: z.array(row) }), key }));
      const options = z.object({ size: z.int(), colour: z.string() }).default({ size: 1, colour: 'red' });
      const schema = z.object({
        id,
        rows: z.array(row.extend({ options })),
        status: z.enum(['open', 'shut']).default('open'),
        credit: z.number().default(10),
        log: z.array(z.string()).default(['made']),
        tags: z.set(z.string()),
        options,
      });
      const declare = (table) => table.entity('Thing', { schema, key, version: 'version' });
      ({ db } = await open(target, declare, { after: old }));
    });

    test('is tested as it is read', async () => {
      await old.db.Thing.put({ id: 'tested', rows: [] });
      const count = (condition) => db.Thing.query({ id: 'tested' }).consistent().where(condition).count();
      for (const holds of [
        { status: 'open' },
        { 'options.size': 1 },
        { log: contains('made') },
        { tags: size(0) },
        { credit: exists() },
      ]) {
        expect([holds, await count(holds), await count(not(holds))]).toEqual([holds, 1, 0]);
      }
      expect(await count({ status: ne('open') })).toBe(0);
      expect(await db.Thing.update({ id: 'tested' }, { if: { status: 'open', version: 0 } })).toMatchObject({
        version: 1,
      });
    });

    testWith(target, 'documentEquality')('is changed as it is read', async () => {
      await old.db.Thing.put({ id: 'changed', rows: ['a', 'b', 'c'].map((name) => ({ name })) });
      const changes = {
        add: { credit: 5, 'options.size': 1 },
        append: { log: ['next'] },
        set: { 'rows[1].options.colour': 'blue' },
        remove: ['rows[0]'],
      };
      expect(await db.Thing.update({ id: 'changed' }, changes)).toMatchObject({
        credit: 15,
        log: ['made', 'next'],
        options: { size: 2, colour: 'red' },
        rows: [
          { name: 'b', options: { size: 1, colour: 'blue' } },
          { name: 'c', options: { size: 1, colour: 'red' } },
        ],
      });
    });
  });

  test('a damaged item is named, and its values are not', async () => {
    const declare = (value) => (table) => table.entity('Thing', { schema: z.object({ id, value }), key });
    const old = await open(target, declare(z.string()));
    await old.db.Thing.put({ id: '1', value: 'private' });
    const { db } = await open(target, declare(z.number()), { after: old, push: false });
    const error = await failure(db.Thing.get({ id: '1' }, { consistent: true }));
    expect([error.code, error.details.fields]).toEqual(['CorruptItem', ['value']]);
    expect(error.message).not.toContain('private');
    expect(await db.Thing.update({ id: '1' }, { set: { value: 1 } })).toEqual({ id: '1', value: 1 });
  });

  test('timestamps, and derived, read-only, hidden and renamed fields', async () => {
    let time = 1000;
    const { db, stored } = await open(
      target,
      (table) =>
        table.entity('User', {
          schema: z.object({ id, first: z.string(), last: z.string(), plan: z.string(), hash: z.string() }),
          key,
          timestamps: true,
          derived: { name: { schema: z.string(), from: ['first', 'last'], value: (u) => `${u.first} ${u.last}` } },
          indexes: { byName: { pk: '{name}', sk: '{updatedAt}' } },
          readOnly: ['plan'],
          hidden: ['hash'],
          storedAs: { first: 'f', name: 'n' },
        }),
      { now: () => time },
    );
    const user = { id: '1', first: 'A', last: 'B', plan: 'free' };
    const created = await db.User.create({ ...user, hash: 'h' });
    expect(created).toEqual({ ...user, name: 'A B', createdAt: new Date(1000), updatedAt: new Date(1000) });
    time = 2000;
    const renamed = { ...created, first: 'C', name: 'C B', updatedAt: new Date(2000) };
    expect(await db.User.update(user, { set: { first: 'C' }, if: { first: 'A' } })).toEqual(renamed);
    expect(await db.User.byName({ name: 'C B', updatedAt: new Date(2000) }).all()).toEqual([renamed]);
    expect(await db.User.get(user, { select: ['hash', 'first'] })).toEqual({ hash: 'h', first: 'C' });
    const [item] = await stored();
    expect([item.f, item.n, item.first]).toEqual([{ S: 'C' }, { S: 'C B' }, undefined]);
    expect(db.parse(item)).toEqual({ entity: 'User', item: renamed });
    expect((await failure(db.User.create({ ...user, hash: 'x' }))).details.item?.hash).toBeUndefined();

    for (const set of [{ plan: 'paid' }, { name: 'X' }, { createdAt: new Date() }, { id: '2' }]) {
      expect(await codeOf(db.User.update(user, { set }))).toBe('InvalidInput');
    }
    expect(await codeOf(db.User.put({ ...user, hash: 'h', plan: 'paid' }))).toBe('InvalidInput');
    time = 3000;
    expect(await db.User.put({ ...renamed, hash: 'h', last: 'D' })).toMatchObject({
      name: 'C D',
      createdAt: new Date(1000),
      updatedAt: new Date(3000),
    });
  });

  test('an item as read is written back without losing hidden fields or a later write', async () => {
    const schema = z
      .object({ id, name: z.string(), token: z.string().optional(), tries: z.int().default(0) })
      .refine(({ name, token }) => name !== token);
    const { db, requests, racedBy } = await open(target, (table) => {
      table.entity('User', { schema, key, hidden: ['token', 'tries'] });
      table.entity('Doc', { schema, key: { pk: 'DOC#{id}', sk: 'DOC' }, version: 'version' });
    });
    const user = await db.User.create({ id: '1', name: 'A', token: 't', tries: 2 });
    const unseen = () => db.User.get(user, { select: ['token', 'tries'], consistent: true });
    await db.User.put({ ...user, name: 'B' });
    await db.User.putMany([user]);
    await racedBy(() => db.User.update(user, { add: { tries: 1 } })).User.put(user);
    expect(await codeOf(db.User.put({ ...user, name: 't' }))).toBe('InvalidInput');
    expect(await unseen()).toEqual({ token: 't', tries: 3 });
    expect(await requests(() => db.User.put({ ...user, token: undefined, tries: undefined }))).toEqual(['PutItem']);
    expect(await unseen()).toEqual({ tries: 0 });

    const first = await db.Doc.create({ id: '1', name: 'A' });
    const second = await db.Doc.upsert(first, { set: { name: 'B' } });
    for (const changes of [{}, { if: { name: 'B' } }])
      expect(await codeOf(db.Doc.upsert(first, changes))).toBe('VersionConflict');
    expect(await codeOf(db.Doc.upsert(second, { if: { name: 'A' } }))).toBe('ConditionFailed');
    await db.Doc.delete(second);
    expect(await codeOf(db.Doc.upsert(second))).toBe('NotFound');
  });

  test('encrypted fields are unreadable in the table, and survive a change of key', async () => {
    const schema = z.object({ id, card: z.object({ number: z.string(), uses: z.int(), note: z.string().optional() }) });
    const { db, stored, createDb, engine, name } = await open(
      target,
      (table) => table.entity('Wallet', { schema, key, encrypted: ['card'] }),
      { encryptionKeys: SECRET },
    );
    const read = (encryptionKeys, id = '1') =>
      createDb(engine, { encryptionKeys }).Wallet.get({ id }, { consistent: true });
    await db.Wallet.put({ id: '1', card: { number: '4111-1111', uses: 0 } });
    const [item] = await stored();
    expect(Buffer.from(item.card.B, 'base64').includes('4111-1111')).toBe(false);
    for (const condition of [{ 'card.uses': 0 }, { 'card.note': not(exists()) }]) {
      expect(await codeOf(db.Wallet.scan().where(condition).all())).toBe('InvalidInput');
    }

    const next = 'the secret that comes after it';
    expect(await codeOf(read(next))).toBe('DecryptionFailed');
    await createDb(engine, { encryptionKeys: [next, SECRET] }).Wallet.update({ id: '1' }, { add: { 'card.uses': 1 } });
    expect(await read(next)).toEqual({ id: '1', card: { number: '4111-1111', uses: 1 } });

    await engine.send('PutItem', { TableName: name, Item: { ...item, ...db.Wallet.key({ id: '2' }) } });
    expect(await codeOf(read(SECRET, '2'))).toBe('DecryptionFailed');
  });
}
