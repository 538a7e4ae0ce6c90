import fc from 'fast-check';
import { describeOnServer } from '../support/postgres-server.ts';
import { B, createTable, index, invalid, N, S, sized, times, useDatabase, where } from './fixtures.ts';

const bytesOf = (alphabet) => fc.array(fc.constantFrom(...alphabet), { minLength: 1, maxLength: 3 });
const SORT_KEYS = {
  S: { values: bytesOf(['\0', '\x01', 'a', 'þ', '\uff5e', '😀']).map((parts) => parts.join('')), wrap: S },
  B: { values: bytesOf([0, 1, 2, 253, 254, 255]), wrap: B },
  N: { values: fc.tuple(fc.integer({ min: -300, max: 300 }), fc.constantFrom(1, 100)).map(([a, b]) => a / b), wrap: N },
};
const compare = (a, b) => (typeof a === 'number' ? a - b : Buffer.compare(Buffer.from(a), Buffer.from(b)));
const TESTS = {
  '= :v': (value, bound) => compare(value, bound) === 0,
  '< :v': (value, bound) => compare(value, bound) < 0,
  '<= :v': (value, bound) => compare(value, bound) <= 0,
  '> :v': (value, bound) => compare(value, bound) > 0,
  '>= :v': (value, bound) => compare(value, bound) >= 0,
  'BETWEEN :v AND :v': (value, bound) => compare(value, bound) === 0,
  prefix: (value, bound) => Buffer.from(value).indexOf(Buffer.from(bound)) === 0,
};

describeOnServer('Query and Scan', () => {
  const db = useDatabase();

  test.each(['S', 'B', 'N'])('ranges over %s keys match a sorted list, in a table and an index', async (type) => {
    const { values, wrap } = SORT_KEYS[type];
    const table = await createTable(
      db.engine,
      { pk: 'S', sk: type },
      { GlobalSecondaryIndexes: [index('gsi', ['pk', 'sk'])] },
    );
    const stored = fc.sample(values, { seed: 1, numRuns: 80 }).sort(compare);
    const sorted = stored.filter((value, position) => position === 0 || compare(value, stored[position - 1]) !== 0);
    await Promise.all(sorted.flatMap((value) => ['p', 'q'].map((pk) => table.put({ pk: S(pk), sk: wrap(value) }))));
    const operators = Object.keys(TESTS).filter((operator) => type !== 'N' || operator !== 'prefix');
    const request = fc.record({
      Limit: fc.integer({ min: 5, max: 60 }),
      ScanIndexForward: fc.boolean(),
      IndexName: fc.constantFrom('gsi', undefined),
    });
    const bounds = fc.oneof(values, fc.constantFrom(...sorted));
    const property = fc.asyncProperty(
      fc.constantFrom(...operators),
      bounds,
      request,
      async (operator, bound, input) => {
        const test = operator === 'prefix' ? 'begins_with(sk, :v)' : `sk ${operator}`;
        const items = await table.all('Query', {
          ...where(`pk = :p AND ${test}`, { p: S('p'), v: wrap(bound) }),
          ...input,
        });
        const expected = sorted.filter((value) => TESTS[operator](value, bound)).map(wrap);
        expect(items.map((item) => item.sk)).toEqual(input.ScanIndexForward ? expected : expected.reverse());
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 80 });
  });

  test('entries with equal index keys are all kept, and a page resumes among them', async () => {
    const table = await createTable(db.engine, { pk: 'S', g: 'S' }, { GlobalSecondaryIndexes: [index('gsi', ['g'])] });
    const ids = ['user350', 'user6022', ...'abcdefgh'];
    await Promise.all(ids.map((id) => table.put({ pk: S(id), g: S('same') })));
    const query = { IndexName: 'gsi', Limit: 6, ...where('g = :g', { g: S('same') }) };
    const first = await table.send('Query', query);
    const second = await table.send('Query', { ...query, ExclusiveStartKey: first.LastEvaluatedKey });
    expect([first.Count, second.Count, second.LastEvaluatedKey]).toEqual([6, 4, undefined]);
    expect(first.LastEvaluatedKey).toEqual(first.Items[5]);
    expect([...first.Items, ...second.Items].map((item) => item.pk.S).sort()).toEqual(ids.sort());
  });

  test('a key of several attributes orders attribute by attribute', async () => {
    const table = await createTable(
      db.engine,
      { pk: 'S', a: 'S', b: 'N', c: 'S', d: 'N' },
      { GlobalSecondaryIndexes: [index('gsi', [['a', 'b'], 'c', 'd'])] },
    );
    const rows = [
      ['x', 2],
      ['x', 10],
      ['x\0', -1],
      ['xy', 1],
    ];
    await Promise.all(rows.map(([c, d], row) => table.put({ pk: S(`${row}`), a: S('a'), b: N(1), c: S(c), d: N(d) })));
    const find = async (tests, values) => {
      const items = await table.all('Query', {
        IndexName: 'gsi',
        Limit: 1,
        ...where(`a = :a AND b = :b${tests}`, { a: S('a'), b: N(1), ...values }),
      });
      return items.map((item) => item.pk.S).join('');
    };
    expect(await find('')).toBe('0123');
    expect(await find(' AND c > :c', { c: S('x') })).toBe('23');
    expect(await find(' AND c = :c AND d > :d', { c: S('x'), d: N(2) })).toBe('1');
    await expect(find(' AND d = :d', { d: N(2) })).rejects.toMatchObject(invalid('missed key schema element: c'));
  });

  test('a page ends at 1 MB, before the filter', async () => {
    const table = await createTable(db.engine, { pk: 'S', sk: 'S' });
    await times(12, (n) => table.put(sized(262_144, { pk: S('p'), sk: S(`${10 + n}`) })));
    expect(
      await table.send('Scan', { FilterExpression: 'attribute_exists(absent)', ReturnConsumedCapacity: 'TOTAL' }),
    ).toMatchObject({
      Items: [],
      Count: 0,
      ScannedCount: 4,
      LastEvaluatedKey: { sk: S('13') },
      ConsumedCapacity: { CapacityUnits: 128 },
    });
    expect(await table.all('Query', { ...where('pk = :p', { p: S('p') }), ProjectionExpression: 'sk' })).toHaveLength(
      12,
    );
  });

  test.each([
    ['small items', () => 100, 300],
    ['items that fill it exactly', () => 4096, 256],
    ['small items, then large ones', (n) => (n >= 260 && n < 265 ? 300_000 : 100), 264],
    ['a large item among small ones', (n) => (n === 5 ? 4097 : 100), 300],
  ])('a long page of %s has each once', async (_, sizeOf, count) => {
    const table = await createTable(db.engine, { pk: 'S', sk: 'S' });
    const items = Array.from({ length: 300 }, (_, n) => sized(sizeOf(n), { pk: S('p'), sk: S(`${1000 + n}`) }));
    await Promise.all(items.map((item) => table.put(item)));
    for (const Limit of [255, 256, 257, undefined]) {
      const expected = items.slice(0, Math.min(count, Limit ?? count));
      const page = { Items: expected, Count: expected.length };
      expect(await table.send('Query', { ...where('pk = :p', { p: S('p') }), Limit })).toMatchObject(page);
      expect(await table.send('Scan', { Limit })).toMatchObject(page);
    }
  });

  test('segments are disjoint and cover the table', async () => {
    const table = await createTable(db.engine, { pk: 'N', sk: 'N' });
    await times(200, (n) => table.put({ pk: N(n % 50), sk: N(n) }));
    const segments = await times(7, (Segment) => table.all('Scan', { Segment, TotalSegments: 7, Limit: 3 }));
    expect(
      segments
        .flat()
        .map((item) => Number(item.sk.N))
        .sort((a, b) => a - b),
    ).toEqual(await times(200, (n) => n));
    const outside = { Segment: 1, TotalSegments: 7, ExclusiveStartKey: segments[0][0] };
    await expect(table.send('Scan', outside)).rejects.toMatchObject(invalid('correct Segment'));
  });

  describe('projections', () => {
    const keys = { pk: S('p'), sk: S('s'), k: S('k') };
    const item = { ...keys, shown: N(1), hidden: N(2) };
    let table;
    beforeAll(async () => {
      table = await createTable(
        db.engine,
        { pk: 'S', sk: 'S', k: 'S' },
        {
          GlobalSecondaryIndexes: [
            index('all', ['k']),
            index('keys', ['k'], 'KEYS_ONLY'),
            index('some', ['k'], 'INCLUDE', ['shown']),
          ],
          LocalSecondaryIndexes: [index('local', ['pk', 'k'], 'KEYS_ONLY')],
        },
      );
      await table.put(item);
      await table.put({ pk: S('p'), sk: S('outside') });
    });

    test.each([
      [{ IndexName: 'all' }, [item]],
      [{ IndexName: 'keys' }, [keys]],
      [{ IndexName: 'some' }, [{ ...keys, shown: N(1) }]],
      [{ IndexName: 'local' }, [keys]],
      [{ IndexName: 'local', Select: 'ALL_ATTRIBUTES' }, [item]],
      [{ IndexName: 'local', ProjectionExpression: 'shown' }, [{ shown: N(1) }]],
      [{ IndexName: 'local', FilterExpression: 'attribute_exists(shown)' }, [keys]],
      [{ IndexName: 'all', Select: 'COUNT' }, undefined],
    ])('%j', async (input, Items) => {
      expect(await table.send('Scan', input)).toEqual({ Items, Count: 1, ScannedCount: 1 });
    });

    test.each([
      [{ IndexName: 'keys', Select: 'ALL_ATTRIBUTES' }, 'projection type is not ALL'],
      [{ IndexName: 'keys', ProjectionExpression: 'shown' }, 'does not project [shown]'],
      [{ IndexName: 'all', ConsistentRead: true }, 'Consistent reads'],
      [{ IndexName: 'absent' }, 'specified index'],
      [{ FilterExpression: 'attribute_exists(sk)' }, 'non-primary key attributes'],
      [{ ExclusiveStartKey: { pk: S('other'), sk: S('s') } }, 'outside query boundaries'],
      [{ ExclusiveStartKey: { pk: S('p') } }, 'starting key is invalid'],
      [where('pk > :p', { p: S('p') }), 'not supported'],
      [where('pk = :p', { p: N(1) }), 'does not match schema type'],
      [where('pk = :p AND sk = :p AND k = :p', { p: S('p') }), 'not supported'],
    ])('a query refuses %j', async (input, message) => {
      await expect(table.send('Query', { ...where('pk = :p', { p: S('p') }), ...input })).rejects.toMatchObject(
        invalid(message),
      );
    });
  });

  test('items fetched for a local index count toward the page', async () => {
    const table = await createTable(
      db.engine,
      { pk: 'S', sk: 'S', k: 'S' },
      { LocalSecondaryIndexes: [index('local', ['pk', 'k'], 'KEYS_ONLY')] },
    );
    await times(25, (n) => table.put(sized(60_000, { pk: S('p'), sk: S(`${n}`), k: S('k') })));
    const query = { IndexName: 'local', Select: 'ALL_ATTRIBUTES', ...where('pk = :p', { p: S('p') }) };
    expect((await table.send('Query', query)).Count).toBe(18);
    expect(new Set((await table.all('Query', query)).map((item) => item.sk.S)).size).toBe(25);
  });
});
