import { ServiceError } from 'keyweave';
import * as z from 'zod';
import { column, type Db, failure, open, range, type Store } from './harness.ts';

function declare(table) {
  const schema = z.object({ lot: z.int(), n: z.int(), text: z.string().default('') });
  table.entity('Row', { schema, key: { pk: 'ROW#{lot}', sk: '{n}' } });
  table.entity('Doc', { schema, key: { pk: 'DOC#{lot}', sk: '{n}' }, version: 'version', readOnly: ['text'] });
}

/** Does the first 15 of each batch, and hands the rest back as DynamoDB would. */
async function partly(operation, input, pass) {
  if (!operation.startsWith('Batch')) return pass();
  const [[name, asked]] = Object.entries(input.RequestItems);
  const slice = (...ends) => ({
    [name]: asked.Keys ? { ...asked, Keys: asked.Keys.slice(...ends) } : asked.slice(...ends),
  });
  const output = await pass({ RequestItems: slice(0, 15) });
  if ((asked.Keys ?? asked).length <= 15) return output;
  return { ...output, [asked.Keys ? 'UnprocessedKeys' : 'UnprocessedItems']: slice(15) };
}

export function batchCases(target) {
  let store: Store;
  let db: Db;
  let lot = 0;
  beforeAll(async () => {
    store = await open(target, declare);
    ({ db } = store);
  });
  beforeEach(() => void lot++);
  const rows = (count) => range(count).map((n) => ({ lot, n, text: '' }));
  const storedNumbers = async () => column(await db.Row.query({ lot }).consistent().all(), 'n');

  test('M20: unprocessed entries are sent again, the last value wins, and reads keep their order', async () => {
    const { Row } = store.through(partly);
    const last = { lot, n: 3, text: 'last' };
    expect(await Row.putMany([...rows(59), last])).toEqual({ written: 60 });
    const keys = [last, ...rows(130).reverse()];
    const expected = keys.map((key) => (key.n === 3 ? last : key.n < 59 ? key : undefined));
    expect(await Row.getMany(keys, { consistent: true })).toEqual(expected);
  });

  test('a bad input is listed, and does not stop the rest', async () => {
    const bad = [{ lot, n: 0.5 }, null, { lot, n: 100, text: 'x'.repeat(410_000) }];
    const error = await failure(db.Row.putMany([...bad, ...rows(30)]));
    expect(error.code).toBe('BatchIncomplete');
    expect(error.details.unwritten.map(({ input, error }) => [bad.indexOf(input), error.code])).toEqual(
      range(3).map((position) => [position, 'InvalidInput']),
    );
    expect(await storedNumbers()).toEqual(range(30));
  });

  test('when the engine fails, exactly the inputs that were not written are listed', async () => {
    let batches = 0;
    const failing = store.through((_operation, _input, pass) =>
      ++batches === 3 ? Promise.reject(new ServiceError('AccessDeniedException', 'No')) : pass(),
    );
    const error = await failure(failing.Row.putMany(rows(2000)));
    const unwritten = error.details.unwritten.map(({ input }) => input.n);
    expect([error.code, error.cause.code]).toEqual(['BatchIncomplete', 'AccessDenied']);
    expect([...unwritten, ...(await storedNumbers())].sort((a, b) => a - b)).toEqual(range(2000));
  });

  test('what a failing source gave is written', async () => {
    const cause = new Error('The source broke');
    async function* source() {
      yield* rows(3);
      throw cause;
    }
    const error = await failure(db.Row.putMany(source()));
    expect([error.cause, error.details.taken, await storedNumbers()]).toEqual([cause, 3, range(3)]);
  });

  test('a batch keeps versions right', async () => {
    await db.Doc.putMany(rows(2));
    const stale = { lot, n: 1, version: 7 };
    const error = await failure(db.Doc.putMany([{ lot, n: 0 }, stale]));
    expect(error.details.unwritten).toMatchObject([{ input: stale, error: { code: 'VersionConflict' } }]);
    expect(column(await db.Doc.getMany(rows(2), { consistent: true }), 'version')).toEqual([2, 1]);
  });

  test('guarded writes to one key apply in order, each on its own merits', async () => {
    const doc = await db.Doc.create({ lot, n: 0 });
    const error = await failure(db.Doc.putMany([doc, { ...doc }]));
    expect(error.details.unwritten).toMatchObject([{ error: { code: 'VersionConflict' } }]);
    const put = { lot, n: 0, text: 'new' };
    await db.writeMany([
      { entity: 'Doc', delete: doc },
      { entity: 'Row', put },
      { entity: 'Doc', put },
    ]);
    expect(await db.getMany({ Doc: [doc], Row: [doc] }, { consistent: true })).toEqual({
      Doc: [{ ...put, version: 1 }],
      Row: [put],
    });
  });
}
