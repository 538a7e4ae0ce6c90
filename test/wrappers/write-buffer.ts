import { ServiceError, withWriteBuffer } from 'keyweave';
import { range } from '../behaviour/harness.ts';
import { behind, gate, keyOf } from './support.ts';

const buffered = (options) => behind((engine) => withWriteBuffer(engine, { unitsPerSecond: 1e6, ...options }));
const key = keyOf(1);

/** Holds every put back until the test lets it go. */
function holdPuts(network) {
  const [arrived, held] = [gate(), gate()];
  network.handle = async ({ operation }, pass) => {
    if (operation === 'PutItem') await Promise.all([arrived.open(), held.opened]);
    return pass();
  };
  return { arrived: arrived.opened, release: held.open };
}

export function writeBufferCases() {
  // A busy machine can only make these slower, so they test a least time.
  test.each([
    ['what the request shows', { folder: 'f', text: 'x'.repeat(3500) }, 4],
    ['an index, which only the reply shows', { folder: 'indexed', text: 'x' }, 2],
  ])('a burst is paced by %s', async (_, note, units) => {
    const { db, direct } = await buffered({ unitsPerSecond: 100 * units, concurrency: 1 });
    const start = performance.now();
    await Promise.all(range(40).map((id) => db.Note.put({ ...note, id })));
    expect(performance.now() - start).toBeGreaterThan(39 * 10 - 55);
    expect(await direct.Note.scan().count()).toBe(40);
  });

  test('a write resolves only once it is stored, and reads do not wait for it', async () => {
    const { db, network } = await buffered();
    const { arrived, release } = holdPuts(network);
    const acknowledged = jest.fn();
    const put = db.Note.put(key).then(acknowledged);
    await arrived;
    expect(await db.Note.get(key)).toBeUndefined();
    expect(acknowledged).not.toHaveBeenCalled();
    release();
    await put;
    expect(await db.Note.get(key)).toMatchObject(key);
  });

  test('writes to one item keep their order, while others go past', async () => {
    const { db, network } = await buffered();
    const { release } = holdPuts(network);
    const writes = [
      db.Note.put({ ...key, text: 'a' }),
      db.Note.update(key, { set: { text: 'b' }, if: { text: 'a' } }),
      db.Note.update(key, { set: { text: 'c' }, if: { text: 'b' } }),
    ];
    await db.Note.delete(keyOf(2));
    release();
    expect((await Promise.all(writes)).map((note) => note.text)).toEqual(['a', 'b', 'c']);
  });

  test('a refusal reaches its own caller alone, and throttling is retried', async () => {
    const { db, network, count } = await buffered();
    network.handle = ({ operation }, pass) =>
      operation === 'PutItem' && count('PutItem') === 1
        ? Promise.reject(new ServiceError('ProvisionedThroughputExceededException', 'slow down'))
        : pass();
    const outcomes = await Promise.allSettled([db.Note.create(key), db.Note.create(key), db.Note.put(key)]);
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual([undefined, 'AlreadyExists', undefined]);
  });

  test.each([{ maxRequests: 1 }, { maxBytes: 1500 }])('past %j, a write is refused unsent', async (limit) => {
    const { db, direct, network } = await buffered(limit);
    const { release } = holdPuts(network);
    const put = (id) => db.Note.put({ id, text: 'x'.repeat(1000) });
    const first = put(1);
    await expect(put(2)).rejects.toMatchObject({ code: 'Throttled' });
    release();
    await first.then(() => put(3));
    expect((await direct.Note.query({ folder: 'f' }).all()).map(({ id }) => id)).toEqual([1, 3]);
  });

  test('a batch waits for room in a full buffer', async () => {
    const { db } = await buffered({ maxRequests: 2 });
    expect(await db.Note.putMany(range(75).map(keyOf))).toEqual({ written: 75 });
  });

  test('a write that is aborted in the queue is never sent; close waits for the rest, and refuses more', async () => {
    const { db, direct, network } = await buffered({ concurrency: 1 });
    const { arrived, release } = holdPuts(network);
    const controller = new AbortController();
    const writes = [db, db.with({ signal: controller.signal }), db].map((each, id) => each.Note.put({ id }));
    await arrived;
    controller.abort();
    await expect(writes[1]).rejects.toMatchObject({ code: 'Aborted' });
    const closed = db.close();
    await expect(db.Note.put({ id: 3 })).rejects.toMatchObject({ code: 'Closed' });
    release();
    await closed;
    expect((await direct.Note.query({ folder: 'f' }).all()).map(({ id }) => id)).toEqual([0, 2]);
  });

  test('a missing table fails its own write, and not the next', async () => {
    const { db, engine } = await buffered();
    const missing = engine.send('PutItem', { TableName: 'absent', Item: { pk: { S: 'a' } } });
    const [refused, stored] = await Promise.allSettled([missing, db.Note.put(key)]);
    expect([refused.reason.name, stored.status]).toEqual(['ResourceNotFoundException', 'fulfilled']);
  });
}
