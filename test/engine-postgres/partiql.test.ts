import fc from 'fast-check';
import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, index, N, S, useDatabase } from './fixtures.ts';

describeOnServer('PartiQL', () => {
  const database = useDatabase();
  let table: Awaited<ReturnType<typeof createTable>>;
  const named = (text) => text.replaceAll('$T', `"${table.name}"`);
  const run = (text, members = {}) => database.engine.send('ExecuteStatement', { Statement: named(text), ...members });
  const items = async (text, members = {}) => (await run(text, members)).Items;
  const list = (texts) => texts.map((text) => ({ Statement: named(text) }));
  const batch = (...texts) => database.engine.send('BatchExecuteStatement', { Statements: list(texts) });
  const transact = (texts, members = {}) =>
    database.engine.send('ExecuteTransaction', { TransactStatements: list(texts), ...members });

  async function pageThrough(text, Limit) {
    const found = [];
    let NextToken: string | undefined;
    do {
      const page = await run(text, { Limit, NextToken });
      expect(page.Items.length).toBeLessThanOrEqual(Limit);
      found.push(...page.Items.map(({ pk, sk }) => pk.S + sk.N));
      ({ NextToken } = page);
    } while (NextToken);
    return found;
  }

  beforeEach(async () => {
    const GlobalSecondaryIndexes = [index('byColour', ['colour', 'sk'], 'KEYS_ONLY')];
    table = await createTable(database.engine, { pk: 'S', sk: 'N', colour: 'S' }, { GlobalSecondaryIndexes });
  });

  const grid = ['a', 'b', 'c'].flatMap((pk) => [0, 1, 2, 3, 4].map((sk) => ({ pk, sk })));
  const fill = () =>
    Promise.all(grid.map(({ pk, sk }) => table.put({ pk: S(pk), sk: N(sk), colour: S(sk % 2 ? 'red' : 'blue') })));

  test('any WHERE gives each matching item once, whatever the page size', async () => {
    await fill();
    const number = fc.integer({ min: -1, max: 5 });
    const letter = fc.constantFrom('a', 'b', 'c', 'z');
    const clause = (text, holds) => ({ text, holds });
    const onPartition = fc
      .array(letter, { minLength: 1, maxLength: 3 })
      .map((all) => clause(`pk IN ['${all.join("','")}']`, ({ pk }) => all.includes(pk)));
    const { where } = fc.letrec((tie) => ({
      where: fc.oneof(
        { maxDepth: 3 },
        onPartition,
        number.map((n) => clause(`sk = ${n}`, ({ sk }) => sk === n)),
        number.map((n) => clause(`${n} < sk`, ({ sk }) => n < sk)),
        number.map((n) => clause(`sk <= ${n}`, ({ sk }) => sk <= n)),
        number.map((n) => clause(`sk BETWEEN ${n} AND ${n + 2}`, ({ sk }) => sk >= n && sk <= n + 2)),
        tie('where').map((a) => clause(`NOT (${a.text})`, (row) => !a.holds(row))),
        { arbitrary: fc.tuple(tie('where'), tie('where')).map(and), weight: 3 },
        { arbitrary: fc.tuple(tie('where'), tie('where')).map(or), weight: 3 },
      ),
    }));
    function and([a, b]) {
      return clause(`${a.text} AND ${b.text}`, (row) => a.holds(row) && b.holds(row));
    }
    function or([a, b]) {
      return clause(`(${a.text} OR ${b.text})`, (row) => a.holds(row) || b.holds(row));
    }
    const keyed = fc.tuple(onPartition, where).map(and);
    await fc.assert(
      fc.asyncProperty(keyed, where, fc.integer({ min: 1, max: 12 }), async (ranged, any, limit) => {
        const expected = ({ holds }) => grid.filter(holds).map(({ pk, sk }) => pk + sk);
        expect((await pageThrough(`SELECT * FROM $T WHERE ${any.text}`, limit)).sort()).toEqual(expected(any));
        const backwards = await pageThrough(`SELECT * FROM $T WHERE ${ranged.text} ORDER BY pk DESC, sk DESC`, limit);
        expect(backwards).toEqual(expected(ranged).reverse());
      }),
      { seed: 3, numRuns: Number(process.env.KEYWEAVE_FUZZ_RUNS ?? 6000) / 100 },
    );
  });

  test('reads an index, in pages', async () => {
    await fill();
    const found = await pageThrough(`select * from $T."byColour" where colour = 'red' and sk > 1`, 2);
    expect(found.sort()).toEqual(['a3', 'b3', 'c3']);
  });

  test('each key of an IN is a read of its own, found or not', async () => {
    await fill();
    const members = { ConsistentRead: true, ReturnConsumedCapacity: 'TOTAL' };
    const { ConsumedCapacity } = await run(`SELECT * FROM $T WHERE pk = 'a' AND sk IN [1, 2, 99]`, members);
    expect(ConsumedCapacity).toEqual({ TableName: table.name, CapacityUnits: 3 });
  });

  test('a token belongs to its statement', async () => {
    await fill();
    const { NextToken } = await run(`SELECT * FROM $T WHERE pk = 'a'`, { Limit: 1 });
    await expect(run(`SELECT * FROM $T WHERE pk = 'b'`, { NextToken })).rejects.toThrow('does not match');
    await expect(run('SELECT * FROM $T', { NextToken: 'junk' })).rejects.toThrow('Invalid NextToken');
  });

  test('writes every kind of value, and names nested columns by their last step', async () => {
    await run(
      `INSERT INTO $T VALUE {'pk': 'it''s', 'sk': -1.50, 'm': {'l': [true, NULL, ?]}, 's': <<1, 2>>, '__proto__': 'x'}`,
      { Parameters: [{ B: 'AAE=' }] },
    );
    const found = await items(`SELECT sk, m.l[2], m['l'], "__proto__", constructor FROM $T WHERE m.l[1] IS NULL`);
    expect(JSON.stringify(found)).toBe(
      '[{"sk":{"N":"-1.5"},"l[2]":{"B":"AAE="},"l":{"L":[{"BOOL":true},{"NULL":true},{"B":"AAE="}]},"__proto__":{"S":"x"}}]',
    );
  });

  test('INSERT never replaces, UPDATE never creates, and DELETE of nothing succeeds', async () => {
    const key = `WHERE pk = 'a' AND sk = 1`;
    const failed = { name: 'ConditionalCheckFailedException' };
    await expect(run(`UPDATE $T SET n = 1 ${key}`)).rejects.toMatchObject(failed);
    expect(await items(`DELETE FROM $T ${key} AND n = 5 RETURNING ALL OLD *`)).toEqual([]);
    const insert = `INSERT INTO $T VALUE {'pk': 'a', 'sk': 1, 'n': 1, 's': <<'x'>>, 'l': [], 'old': 0}`;
    await run(insert);
    await expect(run(insert)).rejects.toMatchObject({ name: 'DuplicateItemException' });
    const actions = `SET n = n + 2, l = list_append(l, [1]) SET s = set_add(s, <<'y'>>) REMOVE old`;
    const changed = { n: N(3), l: { L: [N(1)] }, s: { SS: ['x', 'y'] } };
    expect(await items(`UPDATE $T ${actions} ${key} RETURNING MODIFIED NEW *`)).toEqual([changed]);
    const Item = { pk: S('a'), sk: N(1), ...changed };
    const refused = run(`DELETE FROM $T ${key} AND n = 5`, { ReturnValuesOnConditionCheckFailure: 'ALL_OLD' });
    await expect(refused).rejects.toMatchObject({ ...failed, details: { Item } });
    expect(await items(`DELETE FROM $T ${key} AND old IS MISSING RETURNING ALL OLD *`)).toEqual([Item]);
  });

  test.each([
    [`DELETE FROM $T WHERE pk = 'a'`, 'mandatory equality'],
    [`UPDATE $T SET n = 1 WHERE pk = 'a' AND sk IN [1, 2]`, 'mandatory equality'],
    [`UPDATE $T SET sk = 2 WHERE pk = 'a' AND sk = 1`, 'part of the key'],
    [`SELECT * FROM $T; DELETE FROM $T WHERE pk = 'a' AND sk = 1`, 'end of the statement'],
    ['SELECT * FROM $T WHERE pk = ?', 'Number of parameters'],
    ['SELECT * FROM $T WHERE pk = 1', 'schema type'],
    ['SELECT * FROM $T ORDER BY sk', 'hash key condition'],
    [`SELECT * FROM $T WHERE pk = 'a' ORDER BY n`, 'part of the primary key'],
    [`SELECT * FROM $T WHERE pk IN ['a', 'b'] ORDER BY sk`, 'hash key in ORDER BY'],
    [`SELECT * FROM $T WHERE pk IN ['${[...Array(51).keys()].join("','")}']`, 'at most 50'],
    ['SELECT a.x, b.x FROM $T', 'both named x'],
    [`EXISTS(SELECT * FROM $T WHERE pk = 'a' AND sk = 1)`, 'ExecuteTransaction'],
    [`SELECT * FROM $T.byColour WHERE colour = 'red' AND n = 1`, 'filter attributes: [n]'],
    [`DELETE FROM $T.byColour WHERE pk = 'a' AND sk = 1`, 'not supported on an index'],
  ])('refuses %s', (text, reason) =>
    expect(run(text)).rejects.toMatchObject({ name: 'ValidationException', message: expect.stringContaining(reason) }),
  );

  test('an update may start with FROM, and takes its parameters in the order written', async () => {
    await fill();
    const updated = await items(`FROM $T WHERE pk = ? AND sk = 0 SET n = ? REMOVE colour RETURNING ALL NEW *`, {
      Parameters: [S('a'), N(7)],
    });
    expect(updated).toEqual([{ pk: S('a'), sk: N(0), n: N(7) }]);
  });

  test('IS tests for a type', async () => {
    const values = [`'text'`, 'TRUE', '1', '[]', '{}', 'NULL'];
    for (const [sk, v] of values.entries()) await run(`INSERT INTO $T VALUE {'pk': 'a', 'sk': ${sk}, 'v': ${v}}`);
    for (const [sk, type] of ['STRING', 'bool', 'DECIMAL', 'LIST', 'TUPLE', 'NULL'].entries()) {
      expect(await items(`SELECT sk FROM $T WHERE v IS ${type}`)).toEqual([{ sk: N(sk) }]);
    }
  });

  test('a scan of a local index takes what the index lacks to be missing', async () => {
    const LocalSecondaryIndexes = [index('local', ['pk', 'rank'], 'KEYS_ONLY')];
    table = await createTable(database.engine, { pk: 'S', sk: 'N', rank: 'N' }, { LocalSecondaryIndexes });
    await table.put({ pk: S('a'), sk: N(0), rank: N(0), n: N(1) });
    expect(await items('SELECT sk FROM $T.local WHERE n IS MISSING')).toEqual([{ sk: N(0) }]);
    expect(await items(`SELECT n FROM $T.local WHERE pk = 'a'`)).toEqual([{ n: N(1) }]);
  });

  test('a batch reports each statement apart', async () => {
    await fill();
    const writes = await batch(
      `INSERT INTO $T VALUE {'pk': 'a', 'sk': 0}`,
      `UPDATE $T SET n = 1 WHERE pk = 'a' AND sk = 1`,
      `UPDATE $T SET n = 1 WHERE pk = 'z' AND sk = 1`,
      'DELETE nonsense',
    );
    const codes = writes.Responses.map((response) => response.Error?.Code);
    expect(codes).toEqual(['DuplicateItem', undefined, 'ConditionalCheckFailed', 'ValidationError']);
    const read = (sk) => `SELECT n FROM $T WHERE pk = 'a' AND sk = ${sk}`;
    expect((await batch(read(1), read(9))).Responses.map(({ Item }) => Item)).toEqual([{ n: N(1) }, undefined]);
    expect((await batch(`${read(1)} AND n > 0`)).Responses[0].Error.Message).toContain('and nothing else');
    await expect(batch(read(1), read('1.0'))).rejects.toThrow('duplicates');
    await expect(batch(read(1), `DELETE FROM $T WHERE pk = 'a' AND sk = 2`)).rejects.toThrow('Read and write');
  });

  test.each([
    ['none is invalid', `SET n = 5 WHERE pk = 'b' AND sk = 0`, undefined],
    ['one is invalid for its item', `SET n = colour + 1 WHERE pk = 'b' AND sk = 0`, 'ValidationError'],
  ])('a batch of writes applies each once, when %s', async (_, last, code) => {
    await fill();
    const { Responses } = await batch(
      `INSERT INTO $T VALUE {'pk': 'a', 'sk': 0}`,
      `UPDATE $T SET n = if_not_exists(n, 0) + 1 WHERE pk = 'a' AND sk = 1 RETURNING MODIFIED NEW *`,
      `UPDATE $T SET n = 1 WHERE pk = 'a' AND sk = 2 AND colour = 'red'`,
      `DELETE FROM $T WHERE pk = 'a' AND sk = 3`,
      `UPDATE $T ${last}`,
    );
    const answers = Responses.map((response) => response.Error?.Code ?? response.Item);
    expect(answers).toEqual(['DuplicateItem', { n: N(1) }, 'ConditionalCheckFailed', undefined, code]);
    const left = [{ sk: N(0) }, { sk: N(1), n: N(1) }, { sk: N(2) }, { sk: N(4) }];
    expect(await items(`SELECT sk, n FROM $T WHERE pk = 'a'`)).toEqual(left);
    const remove = `DELETE FROM $T WHERE pk = 'a' AND sk = 4`;
    await expect(batch(remove, remove)).rejects.toThrow('duplicates');
  });

  test('a transaction applies whole or not at all, and once for a token', async () => {
    await run(`INSERT INTO $T VALUE {'pk': 'a', 'sk': 0, 'n': 0}`);
    await run(`INSERT INTO $T VALUE {'pk': 'b', 'sk': 0}`);
    const add = (amount) => `UPDATE $T SET n = n + ${amount} WHERE pk = 'a' AND sk = 0`;
    const exists = (pk) => `EXISTS(SELECT * FROM $T WHERE pk = '${pk}' AND sk = 0 AND n IS MISSING)`;
    await expect(transact([add(1), `EXISTS(SELECT * FROM $T WHERE pk = 'b' AND sk = 0)`])).rejects.toThrow(
      'additional',
    );
    await expect(transact([add(1), exists('z'), `INSERT INTO $T VALUE {'pk': 'b', 'sk': 0}`])).rejects.toMatchObject({
      details: {
        CancellationReasons: [{ Code: 'None' }, { Code: 'ConditionalCheckFailed' }, { Code: 'DuplicateItem' }],
      },
    });
    const once = { ClientRequestToken: 'once' };
    await transact([add(1), exists('b')], once);
    await transact([add(1), exists('b')], once);
    await expect(transact([add(2), exists('b')], once)).rejects.toMatchObject({
      name: 'IdempotentParameterMismatchException',
    });
    const reads = ['a', 'z'].map((pk) => `SELECT n FROM $T WHERE pk = '${pk}' AND sk = 0`);
    expect((await transact(reads)).Responses).toEqual([{ Item: { n: N(1) } }, {}]);
  });
});
