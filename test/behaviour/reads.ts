import { gte } from 'keyweave';
import * as z from 'zod';
import { codeOf, column, type Db, open, pagesOf, range, SECRET, type Store } from './harness.ts';

function declare(table) {
  const org = z.string().toLowerCase();
  table.entity('Author', {
    schema: z.object({ org, handle: z.string().toLowerCase() }),
    key: { pk: 'ORG#{org}', sk: 'AUTHOR#{handle}' },
  });
  const Post = table.entity('Post', {
    schema: z.object({
      org,
      n: z.int(),
      rank: z.int(),
      by: z.string().optional(),
      meta: z.object({ title: z.string(), words: z.int() }),
    }),
    key: { pk: 'ORG#{org}', sk: 'POST#{n}' },
    indexes: {
      byRank: { pk: 'RANK#{org}', sk: '{rank}' },
      lean: { pk: 'LEAN#{org}', sk: '{n}', project: 'keys' },
      ranks: { local: true, sk: '{rank}#{n}', project: ['by'] },
      everywhere: { pk: 'ALL', sk: '{rank}', shards: 4 },
      feed: { pk: 'FEED#{org}', sk: '{n}' },
    },
    relations: { author: { entity: 'Author', key: { org: 'org', handle: 'by' } } },
  });
  const Note = table.entity('Note', {
    schema: z.object({ org, n: z.int(), pin: z.string() }),
    key: { pk: 'ORG#{org}', sk: 'POST#{n}#NOTE' },
    indexes: { feed: { pk: 'FEED#{org}', sk: '{n}#{pin}' } },
    hidden: ['pin'],
  });
  table.collection('Feed', [Post, Note], { index: 'feed' });
}

const post = (org, n) => ({ org, n, rank: n % 3, by: n === 0 ? 'Ann' : 'gone', meta: { title: `t${n}`, words: n } });
const numbers = (pages) => pages.map((page) => column(page.items, 'n'));
const byNumber = (a, b) => a - b;

export function readCases(target) {
  const a = { org: 'a' };
  let store: Store;
  let db: Db;
  let sealed: Db;
  beforeAll(async () => {
    store = await open(target, declare, { table: { tenant: 'org' } });
    ({ db } = store);
    sealed = store.createDb(store.engine, { cursorSecret: SECRET });
    for (const org of ['a', 'b']) {
      await db.Author.put({ org, handle: 'ann' });
      await db.Post.putMany(range(20).map((n) => post(org, n)));
      await db.Note.putMany(range(20).map((n) => ({ org, n, pin: 'private' })));
    }
  });

  test('M16: a page is full while matches remain', async () => {
    expect(numbers(await pagesOf(db.Post.query(a).where({ rank: 0 }), { limit: 3 }))).toEqual([
      [0, 3, 6],
      [9, 12, 15],
      [18],
    ]);
  });

  test('M17: pages that leave out the key fields hold each item once', async () => {
    const pages = await pagesOf(sealed.Post.byRank(a).select('meta.words'), { limit: 3 });
    expect(pages.flatMap((page) => page.items.map(({ meta }) => meta.words)).sort(byNumber)).toEqual(range(20));
  });

  test('M18: a cursor works only on its own query', async () => {
    for (const client of [db, sealed]) {
      const { cursor } = await client.Post.query(a).page({ limit: 2 });
      for (const other of [
        client.Post.query({ org: 'b' }),
        client.Post.query(a).desc(),
        client.Post.query(a).gt({ n: 5 }),
        client.Post.byRank(a),
        client.Note.query(a),
        client.Post.scan(),
      ]) {
        expect(await codeOf(other.page({ limit: 2, cursor }))).toBe('InvalidCursor');
      }
      for (const damaged of [cursor.slice(0, -2), 'x', 7, {}]) {
        expect(await codeOf(client.Post.query(a).page({ limit: 2, cursor: damaged }))).toBe('InvalidCursor');
      }
    }
  });

  test('M18: a cursor shows nothing that its query hides', async () => {
    for (const query of [(db) => db.Note.feed(a), (db) => db.Feed(a), (db) => db.Post.query(a).select('rank')]) {
      expect(await codeOf(query(db).page({ limit: 2 }))).toBe('InvalidConfig');
      const { cursor } = await query(sealed).page({ limit: 2 });
      expect(Buffer.from(cursor, 'base64url').toString('latin1')).not.toMatch(/private|POST#/);
    }
  });

  test('M19: a page keeps to its budget of requests', async () => {
    let requests = 0;
    const short = store.createDb(
      {
        send(operation, input) {
          if (operation !== 'Query') return store.engine.send(operation, input);
          requests++;
          // As if each reply reached 1 MB after two items.
          return store.engine.send(operation, { ...input, Limit: 2 });
        },
      },
      { cursorSecret: SECRET },
    );
    const query = short.Post.query(a).where({ rank: 0 });
    const page = await query.page({ limit: 50, maxRequests: 2 });
    expect([requests, page.items.length, typeof page.cursor]).toEqual([2, 1, 'string']);
    expect(numbers(await pagesOf(query, { limit: 50, maxRequests: 2 })).flat()).toEqual([0, 3, 6, 9, 12, 15, 18]);
  });

  test('a budget can end a page among the items at an excluded bound', async () => {
    const query = sealed.Post.byRank(a).gt({ rank: 0 }).lt({ rank: 2 });
    const pages = await pagesOf(query, { limit: 1, maxRequests: 1 });
    expect(numbers(pages).flat().sort(byNumber)).toEqual([1, 4, 7, 10, 13, 16, 19]);
  });

  test('previous leads back, and cursor leads on from there', async () => {
    const query = db.Post.query(a).desc();
    const pages = await pagesOf(query, { limit: 8 });
    const middle = await query.page({ limit: 8, cursor: pages[2].previous });
    const first = await query.page({ limit: 8, cursor: middle.previous });
    const last = await query.page({ limit: 8, cursor: middle.cursor });
    expect(numbers([first, middle, last])).toEqual(numbers(pages));
    expect([pages[0].previous, first.previous]).toEqual([undefined, undefined]);
  });

  test('a page that turns out empty still leads to the items on its other side', async () => {
    const query = db.Author.query({ org: 'c' });
    const author = (handle) => ({ org: 'c', handle });
    await db.Author.putMany(['x', 'y', 'z'].map(author));
    const [, middle] = await pagesOf(query, { limit: 1 });
    await db.Author.deleteMany(['x', 'z'].map(author));
    const before = await query.page({ limit: 1, cursor: middle.previous });
    const after = await query.page({ limit: 1, cursor: middle.cursor });
    expect([before.items, before.previous, after.items, after.cursor]).toEqual([[], undefined, [], undefined]);
    for (const cursor of [before.cursor, after.previous]) {
      expect(cursor).toEqual(expect.any(String));
      expect((await query.page({ limit: 1, cursor })).items).toEqual([author('y')]);
    }
  });

  test('M26: a nested selection, and indexes that hold few fields', async () => {
    expect(await db.Post.get({ ...a, n: 1 }, { select: ['meta.title'] })).toEqual({ meta: { title: 't1' } });
    expect(await db.Post.lean(a).first()).toEqual({ ...a, n: 0 });
    expect(await db.Post.ranks(a).consistent().first()).toEqual({ ...a, n: 0, rank: 0, by: 'Ann' });
    expect(await db.Post.lean(a).hydrate().all()).toEqual(range(20).map((n) => post('a', n)));
    expect(await codeOf(db.Post.lean(a).select('meta').all())).toBe('InvalidInput');
    expect(await codeOf(db.Post.lean(a).where({ rank: 0 }).all())).toBe('InvalidInput');
  });

  test('shards merge in order, under one cursor', async () => {
    const partitions = new Set((await store.stored()).flatMap((item) => column(Object.values(item), 'S')));
    expect([...partitions].filter((text) => text?.startsWith('ALL#'))).toHaveLength(4);
    for (const query of [sealed.Post.everywhere().lte({ rank: 2 }), sealed.Post.everywhere().gte({ rank: 0 }).desc()]) {
      const all = await query.all();
      expect([all.length, await query.count()]).toEqual([40, 40]);
      expect(column(all, 'rank').join('')).toMatch(/^(0+1+2+|2+1+0+)$/);
      for (const options of [{ limit: 7 }, { limit: 1, maxRequests: 4 }]) {
        expect((await pagesOf(query, options)).flatMap((page) => page.items)).toEqual(all);
      }
    }
  });

  test('a collection on an index takes a condition for each entity', async () => {
    const feed = db
      .Feed(a)
      .lte({ n: 1 })
      .where({ Post: { rank: gte(1) } });
    const rows = [];
    for await (const { entity, item } of feed) rows.push(`${entity} ${item.n} ${item.pin}`);
    expect(rows).toEqual(['Note 0 undefined', 'Post 1 undefined', 'Note 1 undefined']);
    expect(await feed.count()).toBe(3);
  });

  test('relations load in one batch, by the key as its own entity normalises it', async () => {
    const load = () => db.tenant('A').Post.query().lt({ n: 3 }).select('n').include('author').all();
    expect(await store.requests(load)).toEqual(['Query', 'BatchGetItem']);
    expect(await load()).toEqual([{ n: 0, author: { ...a, handle: 'ann' } }, { n: 1 }, { n: 2 }]);
  });

  test("a tenant's client reaches no other tenant", async () => {
    const mine = db.tenant('a');
    for (const query of [mine.Post.scan(), mine.Post.everywhere(), mine.Post.byRank()]) {
      expect(column(await query.all(), 'org')).toEqual(range(20).map(() => 'a'));
      expect(await query.count()).toBe(20);
    }
    const theirs = { org: 'b', n: 1 };
    for (const call of [
      () => mine.Post.get(theirs),
      () => mine.Post.getMany([theirs]),
      () => mine.Post.put(post('b', 1)),
      () => mine.Post.upsert({ n: 1 }, { set: { org: 'b' } }),
      () => mine.Post.delete(theirs),
      () => mine.Feed(theirs).all(),
      () => mine.transact((tx) => tx.Post.delete(theirs)),
    ]) {
      expect(await codeOf(call())).toBe('InvalidInput');
    }
    expect(await codeOf(mine.Post.deleteMany([theirs]))).toBe('BatchIncomplete');
  });

  test('scans find each item once, whole, in parallel or by segment', async () => {
    const ids = (rows) => rows.map(({ org, n }) => org + n).sort();
    const all = ids(await db.Post.scan().all());
    expect(new Set(all).size).toBe(40);
    expect(ids(await db.Post.scan().parallel(20).all())).toEqual(all);
    const pages = await Promise.all(range(3).map((n) => pagesOf(db.Post.scan().segment(n, 3), { limit: 7 })));
    expect(ids(pages.flat().flatMap((page) => page.items))).toEqual(all);
  });

  test('coalesced gets share a request, and a bad one fails alone', async () => {
    const { Post, Author } = db.with({ coalesce: true });
    const get = () => Promise.all([1, 99, 1].map((n) => Post.get({ ...a, n })));
    expect(await store.requests(get)).toEqual(['BatchGetItem']);
    const [rows, code] = await Promise.all([get(), codeOf(Author.get({ ...a, handle: 'x'.repeat(2000) }))]);
    expect([rows, code]).toEqual([[post('a', 1), undefined, post('a', 1)], 'InvalidInput']);
  });

  test('deleteAll keeps other entities, and an item that stops matching', async () => {
    const org = 'doomed';
    await db.Post.putMany(range(7).map((n) => post(org, n)));
    await db.Note.put({ org, n: 1, pin: '' });
    const raced = store.racedBy(() => db.Post.update({ org, n: 0 }, { set: { rank: 9 } }));
    expect(await raced.Post.byRank({ org, rank: 0 }).where({ by: 'Ann' }).deleteAll()).toBe(0);
    expect(await db.Post.byRank({ org, rank: 0 }).deleteAll()).toBe(2);
    expect(await db.Post.query({ org }).consistent().deleteAll()).toBe(5);
    expect(await db.Note.query({ org }).deleteAll()).toBe(1);
  });
}
