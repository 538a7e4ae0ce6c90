import { setTimeout } from 'node:timers/promises';
import { withCache } from 'keyweave';
import { behind, gate, keyOf } from './support.ts';

const HOUR = 3_600_000;
const cached = (options) => behind((engine) => withCache(engine, { ttlMs: HOUR, ...options }));
const key = keyOf(1);

export function cacheCases() {
  test('gets of one item share a request, cost nothing after it, and each get an item of their own', async () => {
    const { db, direct, count } = await cached();
    await direct.Note.put({ ...key, text: 'a' });
    const notes = await Promise.all(Array.from({ length: 50 }, () => db.Note.get(key)));
    notes[0].text = 'changed by a caller';
    expect([(await db.Note.get(key)).text, count('GetItem')]).toEqual(['a', 1]);
    const cost = async () => (await db.measure((db) => db.Note.get(key))).capacity.read;
    expect([await cost(), await cost()]).toEqual([1, 0]);
  });

  test('a write that goes around it is unseen, except by a consistent read', async () => {
    const { db, direct } = await cached();
    expect(await db.Note.get(key)).toBeUndefined();
    await direct.Note.put(key);
    expect(await db.Note.get(key)).toBeUndefined();
    expect(await db.Note.get(key, { consistent: true })).toMatchObject(key);
  });

  test('a reply is not used once it is ttlMs old', async () => {
    const { db, direct } = await cached({ ttlMs: 20 });
    await db.Note.get(key);
    await direct.Note.put(key);
    await setTimeout(25);
    expect(await db.Note.get(key)).toMatchObject(key);
  });

  test('every kind of write through it is seen by the next get and query', async () => {
    const { db, engine } = await cached();
    const Statement = `UPDATE notes SET text = 'e' WHERE pk = 'F#f' AND sk = '${db.Note.key(key).sk.S}'`;
    for (const [text, write] of [
      [undefined, async () => {}],
      ['a', () => db.Note.put({ ...key, text: 'a' })],
      ['b', () => db.Note.update(key, { set: { text: 'b' } })],
      ['c', () => db.Note.putMany([{ ...key, text: 'c' }])],
      ['d', () => db.transact((tx) => tx.Note.put({ ...key, text: 'd' }))],
      ['e', () => engine.send('ExecuteStatement', { Statement })],
      [undefined, () => db.Note.delete(key)],
    ]) {
      await write();
      const reads = [db.Note.get(key), db.Note.get(key, { select: ['text'] }), db.Note.query({ folder: 'f' }).first()];
      expect((await Promise.all(reads)).map((note) => note?.text)).toEqual([text, text, text]);
    }
  });

  test('a write leaves other items cached', async () => {
    const { db, count } = await cached();
    await db.Note.get(key);
    await db.Note.put(keyOf(2));
    await db.Note.get(key);
    expect(count('GetItem')).toBe(1);
  });

  test.each(['the first', 'a later'])('%s reply that a write overtook is not used again', async (which) => {
    const { db, network } = await cached();
    if (which !== 'the first') await db.Note.get(keyOf(2));
    const [read, written] = [gate(), gate()];
    network.handle = async ({ operation }, pass) => {
      const output = await pass();
      if (operation === 'GetItem') await Promise.all([read.open(), written.opened]);
      return output;
    };
    const slow = db.Note.get(key);
    await read.opened;
    await db.Note.put(key);
    written.open();
    expect([await slow, await db.Note.get(key)]).toEqual([undefined, { ...key, text: '' }]);
  });

  test('a write whose reply is lost still clears its item, and a failed read is not kept', async () => {
    const { db, network } = await cached();
    await db.Note.get(key);
    network.handle = (_, pass) => pass().then(() => Promise.reject(new Error('lost')));
    await expect(db.Note.put(key)).rejects.toThrow('lost');
    await expect(db.Note.get(key)).rejects.toThrow('lost');
    network.handle = (_, pass) => pass();
    expect(await db.Note.get(key)).toMatchObject(key);
  });

  test("one caller's abort does not fail another who shares its request", async () => {
    const { db, network } = await cached();
    const held = gate();
    network.handle = (_, pass) => held.opened.then(pass);
    const controller = new AbortController();
    const [aborted, patient] = [db.with({ signal: controller.signal }).Note.get(key), db.Note.get(key)];
    controller.abort();
    await expect(aborted).rejects.toMatchObject({ code: 'Aborted' });
    held.open();
    expect(await patient).toBeUndefined();
  });

  test('past maxBytes, the oldest replies go', async () => {
    const { db, direct, count } = await cached({ maxBytes: 50_000 });
    await direct.Note.putMany([1, 2, 3].map((id) => ({ id, text: 'x'.repeat(10_000) })));
    for (const id of [1, 2, 3, 3, 2]) await db.Note.get(keyOf(id));
    expect(count('GetItem')).toBe(3);
    await db.Note.get(key);
    expect(count('GetItem')).toBe(4);
  });

  test.each([undefined, {}, { ttlMs: 0 }, { ttlMs: '5' }, { ttlMs: 5, ttl: 5 }])('%j is refused', (options) => {
    expect(() => withCache({}, options)).toThrow(/withCache: ttl/);
  });
}
