import { gt } from 'keyweave';
import * as z from 'zod';
import { open, type Store, testWith } from './harness.ts';

function declare(table) {
  const schema = z.object({ id: z.string(), a: z.int().min(0).default(0), b: z.int().default(0) });
  const entity = (name, options) => table.entity(name, { schema, key: { pk: `${name}#{id}`, sk: 'X' }, ...options });
  entity('Plain');
  entity('Versioned', { version: 'version' });
  entity('Stamped', { timestamps: true });
  entity('Indexed', { indexes: { byBoth: { pk: 'BOTH', sk: '{a}#{b}' } } });
  entity('Ruled', { schema: schema.refine(({ a, b }) => a >= b) });
  entity('Unique', { unique: ['a'] });
}

const key = { id: 'stored' };
const [GET, PUT, UPDATE, TRANSACT] = ['GetItem', 'PutItem', 'UpdateItem', 'TransactWriteItems'];
const setA = { set: { a: 1 } };

/** The counts that docs/writing.md states. */
export function requestCases(target) {
  let store: Store;
  beforeAll(async () => {
    store = await open(target, declare);
  });
  async function sends(entity, method, changes, operations, subject = key) {
    await store.db[entity].put(key);
    expect(await store.requests(() => store.db[entity][method](subject, changes))).toEqual(operations);
  }

  test.each([
    ['Plain', 'update', { add: { a: 1 }, if: { b: gt(-1) } }, [UPDATE]],
    ['Plain', 'upsert', setA, [UPDATE]],
    ['Plain', 'upsert', setA, [UPDATE, PUT], { id: 'new' }],
    ['Versioned', 'create', {}, [PUT], { id: 'new' }],
    ['Versioned', 'put', {}, [GET, PUT]],
    ['Versioned', 'update', setA, [UPDATE]],
    ['Stamped', 'put', {}, [GET, PUT]],
    ['Stamped', 'update', setA, [UPDATE]],
    ['Indexed', 'put', {}, [PUT]],
    ['Indexed', 'update', { set: { a: 1, b: 2 } }, [UPDATE]],
    ['Indexed', 'update', setA, [GET, UPDATE]],
    ['Ruled', 'update', setA, [GET, UPDATE]],
  ])('%s.%s with %j sends %j', (...row) => sends(...row));

  testWith(target, 'transactions').each([
    ['create', {}, [TRANSACT], { id: 'new', a: 9 }],
    ['put', {}, [GET, PUT]],
    ['update', { set: { b: 1 } }, [UPDATE]],
    ['update', setA, [GET, TRANSACT]],
    ['delete', {}, [GET, TRANSACT]],
  ])('with a unique field, %s with %j sends %j', (...row) => sends('Unique', ...row));
}
