import { inferModel } from '@keyweave/codegen/pull/infer-model';
import { sampleTable } from '@keyweave/codegen/pull/sample-table';
import fc from 'fast-check';
import { testEngine } from 'keyweave/testing';
import { clientOf, storedItems } from './adopted.ts';

const RUNS = Number(process.env.KEYWEAVE_TEST_RUNS ?? 20);
const SEED = Number(process.env.KEYWEAVE_TEST_SEED ?? 7);

const odd = ['', 'a#b', 'A|b', 'x y', "it's", '{id}', '*/ `', '$1', 'Σσ', '😀', '\n', 'META', '007', '2024-05-01'];
const text = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom('1', '2', '17', 'abc', 'Abc123', 'open', 'closed', 'u-1') },
  fc.constantFrom(...odd),
);
const number = fc.constantFrom('0', '7', '12', '-3', '1.5', '12345678901234567890123');
const bytes = fc.constantFrom('AA==', 'AQI=', '/w==');
const names = ['id', 'status', 'type', 'n', 'a.b', 'a b', 'constructor', '_ttl', "q'", '名', 'userId', '1st', 'date'];
const record = (value) => fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 4, noNullPrototype: true });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { weight: 4, arbitrary: text.map((S) => ({ S })) },
    number.map((N) => ({ N })),
    fc.constantFrom({ BOOL: true }, { BOOL: false }, { NULL: true }, { B: 'AQ==' }),
    fc.constantFrom({ SS: ['a'] }, { NS: ['1'] }, { BS: ['AQ=='] }),
    fc.array(tie('value'), { maxLength: 2 }).map((L) => ({ L })),
    record(tie('value')).map((M) => ({ M })),
  ),
}));

const KEY_NAMES = ['PK', 'SK', 'gsi1pk', 'gsi1sk', 'GSI2-PK', 'State#Date', 'owner', 'type'];
const part = fc.constantFrom('USER', 'ORDER', 'META', 'o', 'v1', '$a', '$b', '$c', '$n', '$pad', '$lower');
const template = fc.record({
  parts: fc.array(part, { minLength: 1, maxLength: 3 }),
  separator: fc.constantFrom('#', '#', '#', '|', ':', '-'),
  presence: fc.constantFrom('always', 'always', 'always', 'never', 'open', 'some'),
});
const row = fc.record({ a: text, b: text, c: text, n: number, bytes, isOpen: fc.boolean(), rest: record(value) });
const kind = fc.record({
  templates: fc.array(template, { minLength: KEY_NAMES.length, maxLength: KEY_NAMES.length }),
  stores: fc.subarray(['a', 'b', 'n']),
  rows: fc.array(row, { maxLength: 5 }),
});
const keyNames = fc.shuffledSubarray(KEY_NAMES, { minLength: 1, maxLength: 2 });
const table = fc.record({
  key: fc.oneof(fc.constant(['PK', 'SK']), keyNames),
  types: fc.array(fc.constantFrom('S', 'S', 'S', 'S', 'S', 'S', 'N', 'B'), { minLength: 8, maxLength: 8 }),
  indexes: fc.array(
    fc.record({
      key: fc.oneof(fc.constant(['gsi1pk', 'gsi1sk']), keyNames),
      projection: fc.constantFrom('ALL', 'ALL', 'ALL', 'KEYS_ONLY'),
      isLocal: fc.constantFrom(false, false, false, true),
    }),
    { maxLength: 3 },
  ),
  marker: fc.constantFrom(undefined, 'entityType'),
  kinds: fc.array(kind, { maxLength: 4 }),
});

function definitionOf({ key, types, indexes }, TableName) {
  const schema = (list) => list.map((AttributeName, at) => ({ AttributeName, KeyType: at === 0 ? 'HASH' : 'RANGE' }));
  const all = indexes.map((index, at) => {
    const local = index.isLocal && key.length === 2 && !key.includes(index.key[0]);
    const KeySchema = schema(local ? [key[0], index.key[0]] : index.key);
    return { local, index: { IndexName: `index${at}`, KeySchema, Projection: { ProjectionType: index.projection } } };
  });
  const [local, global] = [true, false].map((wanted) => all.filter((e) => e.local === wanted).map((e) => e.index));
  const used = new Set([...key, ...all.flatMap(({ index }) => index.KeySchema.map((each) => each.AttributeName))]);
  return {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: schema(key),
    AttributeDefinitions: [...used].map((name) => ({
      AttributeName: name,
      AttributeType: types[KEY_NAMES.indexOf(name)],
    })),
    ...(global.length > 0 && { GlobalSecondaryIndexes: global }),
    ...(local.length > 0 && { LocalSecondaryIndexes: local }),
  };
}

function itemsOf({ key, kinds, marker }, { AttributeDefinitions }) {
  return kinds.flatMap(({ templates, stores, rows }, position) =>
    rows.map(({ a, b, c, n, bytes, isOpen, rest }, at) => {
      const item = { ...rest, status: { S: isOpen ? 'open' : 'closed' } };
      for (const name of stores) item[name] = { a: { S: a }, b: { S: b }, n: { N: n } }[name];
      if (marker) item[marker] = { S: `kind ${position}` };
      const spelt = { $a: a, $b: b, $c: c, $n: n, $pad: n.padStart(4, '0'), $lower: a.toLowerCase() };
      for (const { AttributeName: name, AttributeType: type } of AttributeDefinitions) {
        const { parts, separator, presence } = templates[KEY_NAMES.indexOf(name)];
        const S = parts.map((each) => spelt[each] ?? each).join(separator) || '-';
        delete item[name];
        if (key.includes(name) || { always: true, open: isOpen, some: at % 2 === 0 }[presence])
          item[name] = { S: { S }, N: { N: n }, B: { B: bytes } }[type];
      }
      return item;
    }),
  );
}

test('any table pulls into a model that reads each item once, finds it in its indexes, and leaves it as it is', async () => {
  const engine = testEngine();
  let count = 0;
  const property = fc.asyncProperty(table, async (given) => {
    const definition = definitionOf(given, `random${count++}`);
    const { TableName } = definition;
    await engine.send('CreateTable', definition);
    await Promise.all(itemsOf(given, definition).map((Item) => engine.send('PutItem', { TableName, Item })));
    const before = await storedItems(engine, TableName, given.key);
    const { source, tables } = inferModel([await sampleTable(engine, { table: TableName })]);
    try {
      const db = clientOf(source, engine);
      await db.push();
      expect((await db.migrate({ verify: true })).tables[0].problems).toEqual([]);
      expect(await storedItems(engine, TableName, given.key)).toEqual(before);
      let total = 0;
      for (const { name, items, patterns } of tables[0].entities) {
        const found = await db[name].scan().all();
        expect(found).toHaveLength(items);
        total += found.length;
        for (const item of found) expect(await db[name].get(item)).toEqual(item);
        for (const pattern of items === 0 ? [] : patterns) {
          const fields = [...pattern.key.join().matchAll(/\{(.*?)\}/g)].map(([, field]) => field);
          const queries = found
            .filter((item) => fields.every((field) => item[field] != null))
            .map((item) =>
              db[name][pattern.name](Object.fromEntries(fields.map((field) => [field, item[field]]))).all(),
            );
          expect((await Promise.all(queries)).flat()).not.toEqual([]);
        }
      }
      expect(total).toBe(before.length);
    } catch (error) {
      throw new Error(
        `${error.errors?.flatMap((each) => each.errors ?? each).join() ?? error.message}\n${source}\n${JSON.stringify(before)}`,
      );
    }
  });
  await fc.assert(property, { numRuns: RUNS, seed: SEED, endOnFailure: true, includeErrorInReport: true });
});
