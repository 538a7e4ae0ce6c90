import { setTimeout } from 'node:timers/promises';
import { defineTable } from 'keyweave';
import { generateClient } from '../support/client.ts';

const INDEX_LAG_MS = 2000;

/** An engine that hands each request to `handle`, with a function that passes it on. */
function intercept(engine, handle) {
  return {
    send: async (operation, input, options) =>
      handle(operation, input, (changed = input) => engine.send(operation, changed, options)),
    close: async () => {},
  };
}

/** The target's engine. Where global indexes lag, a read of one waits until the last write should have arrived. */
function settledEngine(target) {
  if (target.supports('immediateIndexes')) return target.engine;
  let lastWrite = 0;
  return intercept(target.engine, async (operation, input, pass) => {
    if (input.IndexName) await setTimeout(lastWrite + INDEX_LAG_MS - Date.now());
    const output = await pass();
    if (!/Get|Query|Scan/.test(operation)) lastWrite = Date.now();
    return output;
  });
}

/** Compiles what `declare` adds to a new table, and pushes it. Pass an earlier result as `after` to evolve its table. */
export async function open(target, declare, { table: tableOptions, after, push = true, ...options } = {}) {
  const table = defineTable(after?.name ?? target.tableName(), tableOptions);
  declare(table);
  const { createDb, lock } = generateClient({ table }, after?.lock);
  const engine = after?.engine ?? settledEngine(target);
  const sent = [];
  const through = (handle) => createDb(intercept(engine, handle), options);
  const db = through((operation, _, pass) => {
    sent.push(operation);
    return pass();
  });
  if (push) await db.push();
  return {
    db,
    name: table.name,
    lock,
    engine,
    createDb,
    through,
    /** The operations that `work` sends through `db`. */
    async requests(work) {
      sent.length = 0;
      await work();
      return [...sent];
    },
    /** A client before whose first write `rival` gets in. */
    racedBy(rival) {
      let raced = false;
      return through(async (operation, _, pass) => {
        if (!raced && /Put|Update|Delete|Write/.test(operation)) {
          raced = true;
          await rival();
        }
        return pass();
      });
    },
    stored: () => storedItems(engine, table.name),
  };
}

export type Store = Awaited<ReturnType<typeof open>>;
export type Db = Store['db'];

/** Everything in a table but its layout record. */
async function storedItems(engine, TableName) {
  const items = [];
  let ExclusiveStartKey: unknown;
  do {
    const page = await engine.send('Scan', { TableName, ConsistentRead: true, ExclusiveStartKey });
    items.push(...page.Items);
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);
  return items.filter((item) => item._entity || item._owner);
}

/** The error that a call must end in. */
export const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error('The call should have failed')),
    (error) => error,
  );

export const codeOf = async (promise) => (await failure(promise)).code;

export const column = (rows, field) => rows.map((row) => row[field]);

export const range = (count) => Array.from({ length: count }, (_, n) => n);

/** Follows a query's cursors to the end. */
export async function pagesOf(query, options) {
  const pages = [await query.page(options)];
  while (pages.at(-1).cursor) {
    if (pages.length > 500) throw new Error('The cursors never end');
    pages.push(await query.page({ ...options, cursor: pages.at(-1).cursor }));
  }
  return pages;
}

/** `test`, skipped on an engine that lacks the feature. */
export const testWith = (target, feature) => (target.supports(feature) ? test : test.skip);

export const SECRET = 'a secret that only these tests use';
