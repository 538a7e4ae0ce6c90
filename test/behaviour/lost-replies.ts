import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { aws } from 'keyweave/aws';
import * as z from 'zod';
import { codeOf, type Db, open, type Store, testWith } from './harness.ts';

function declare(table) {
  const schema = z.object({ id: z.string(), n: z.int().default(0), log: z.array(z.int()).default([]) });
  table.entity('Plain', { schema, key: { pk: 'P#{id}', sk: 'P' } });
  table.entity('Doc', { schema, key: { pk: 'D#{id}', sk: 'D' }, version: 'version' });
  table.entity('User', { schema, key: { pk: 'U#{id}', sk: 'U' }, unique: ['n'] });
}

export function lostReplyCases(target) {
  let store: Store;
  let lossy: Db;
  let toLose = 0;
  let key: object;
  let count = 0;
  // Stands between the real SDK and the engine. It applies each write, and may then cut the connection.
  const proxy = http.createServer(async (request, response) => {
    const operation = request.headers['x-amz-target'].split('.')[1];
    const [status, body] = await store.engine.send(operation, await json(request)).then(
      (output) => [200, output],
      (error) => [400, { __type: `com.amazonaws.dynamodb.v20120810#${error.name}`, ...error.details }],
    );
    if (operation !== 'GetItem' && toLose-- > 0) response.destroy();
    else response.writeHead(status).end(JSON.stringify(body));
  });
  beforeAll(async () => {
    store = await open(target, declare);
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const endpoint = `http://127.0.0.1:${proxy.address().port}`;
    lossy = store.createDb(
      aws({ endpoint, region: 'us-east-1', credentials: { accessKeyId: 'a', secretAccessKey: 'b' } }),
    );
  });
  afterAll(async () => {
    await lossy.close();
    proxy.close().closeAllConnections();
  });
  beforeEach(() => {
    key = { id: `${++count}` };
  });
  const losingReply = (write) => {
    toLose = 1;
    return write();
  };
  const read = (entity) => store.db[entity].get(key, { consistent: true });

  test('M27: an add or append whose reply is lost is applied once', async () => {
    await store.db.Plain.put(key);
    for (const changes of [{ add: { n: 1 } }, { append: { log: [1] } }]) {
      expect(await codeOf(losingReply(() => lossy.Plain.update(key, changes)))).toBe('OutcomeUnknown');
    }
    expect(await read('Plain')).toEqual({ ...key, n: 1, log: [1] });
  });

  test('a write that is harmless to repeat is sent again', async () => {
    await losingReply(() => lossy.Plain.put(key));
    expect((await losingReply(() => lossy.Plain.update(key, { set: { n: 4 } }))).n).toBe(4);
    await losingReply(() => lossy.Plain.deleteMany([key]));
    expect(await read('Plain')).toBeUndefined();
  });

  test('a write whose reply is lost is never a conflict with itself', async () => {
    for (const [write, version] of [
      [() => lossy.Doc.create(key), 1],
      [() => lossy.Doc.put({ ...key, version: 1 }), 2],
      [() => lossy.Doc.put(key), 3],
      [() => lossy.Doc.update(key, { set: { n: 1 }, if: { n: 0 } }), 4],
      [() => lossy.Doc.upsert(key, { set: { n: 2 } }), 5],
      [() => lossy.Doc.delete(key, { if: { version: 5 } }), undefined],
    ]) {
      expect([await codeOf(losingReply(write)), (await read('Doc'))?.version]).toEqual(['OutcomeUnknown', version]);
    }
  });

  testWith(target, 'transactions')('a transaction whose reply is lost succeeds once', async () => {
    await losingReply(() => lossy.User.create(key));
    await store.db.Plain.put(key);
    await losingReply(() => lossy.transact((tx) => tx.Plain.update(key, { add: { n: 1 } })));
    expect((await read('Plain')).n).toBe(1);
  });
}
