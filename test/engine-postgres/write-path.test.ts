import { once } from 'node:events';
import net from 'node:net';
import { postgres } from 'keyweave/postgres';
import pg from 'pg';
import { describeOnServer } from '../support/postgres-server.ts';
import { createTable, index, N, on, S, sized, sql, times, until, useDatabase } from './fixtures.ts';

const WAITING = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";

/** Passes bytes to the test's server. `cutAfter` ends the connection once a message with that text has gone through. */
async function startRelay(serverUrl) {
  const server = new URL(serverUrl);
  const relay = { writes: 0, cutAfter: undefined };
  const listener = net.createServer((client) => {
    const upstream = net.connect(Number(server.port || 5432), server.hostname);
    for (const socket of [client, upstream]) socket.on('error', () => {});
    upstream.pipe(client);
    client.on('close', () => upstream.end());
    client.on('data', (bytes) => {
      relay.writes++;
      upstream.write(bytes);
      if (relay.cutAfter && bytes.includes(relay.cutAfter)) {
        relay.cutAfter = undefined;
        upstream.unpipe(client);
        upstream.once('data', () => client.destroy()).resume();
      }
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const url = new URL(serverUrl);
  url.host = `127.0.0.1:${listener.address().port}`;
  relay.engine = postgres({ url: url.href });
  relay.close = () => relay.engine.close().then(() => listener.close());
  return relay;
}

describeOnServer('the write path', () => {
  const db = useDatabase();
  const key = { pk: S('a') };

  test('two engines lose no update and never deadlock, even where serializable is the default', async () => {
    const { name } = await createTable(
      db.engine,
      { pk: 'S', n: 'N' },
      { GlobalSecondaryIndexes: [index('gsi', ['n'])] },
    );
    const url = new URL(db.url);
    url.searchParams.set('options', '-c default_transaction_isolation=serializable');
    const engines = [postgres({ url: url.href }), postgres({ url: url.href })];
    await times(16, async (client) => {
      for (let step = 0; step < 50; step++)
        await on(engines[client % 2], name).add({ pk: S(`${(client * 3 + step) % 5}`) });
    });
    await Promise.all(engines.map((engine) => engine.close()));
    const entries = await on(db.engine, name).all('Scan', { IndexName: 'gsi' });
    expect(entries.map((item) => item.n)).toEqual(Array(5).fill(N(160)));
  });

  test('writes to one key apply in the order sent', async () => {
    const table = await createTable(db.engine);
    const replies = await times(2500, () => table.add(key));
    expect(replies.map(({ Attributes }) => Number(Attributes.n.N))).toEqual(await times(2500, (n) => n + 1));
  });

  test('a request that the engine or PostgreSQL refuses fails alone', async () => {
    const table = await createTable(db.engine);
    await sql(db.url, "alter table keyweave.items add constraint refuse check (item not like '%poison%')");
    await table.put({ pk: S('text'), n: S('x') });
    const outcomes = await Promise.allSettled([
      table.add(key),
      table.add({ pk: S('text') }),
      table.add({ pk: S('poison') }),
      table.add(key),
    ]);
    expect(outcomes.map(({ reason }) => reason?.code ?? reason?.name)).toEqual([
      undefined,
      'ValidationException',
      'EngineError',
      undefined,
    ]);
    expect(outcomes[2].reason.message).not.toContain('poison');
    expect(await table.get(key)).toMatchObject({ n: N(2) });
  });

  test('small updates of large items are split over several transactions', async () => {
    const table = await createTable(db.engine);
    await times(50, (n) => table.put(sized(400_000, { pk: S(`${n}`) })));
    await times(50, (n) => table.add({ pk: S(`${n}`) }));
    expect(await table.all('Scan', { ProjectionExpression: 'n' })).toEqual(Array(50).fill({ n: N(1) }));
  });

  describe('seen from the wire', () => {
    let relay;
    let table;
    beforeAll(async () => {
      relay = await startRelay(db.url);
    });
    beforeEach(async () => {
      table = await createTable(relay.engine);
      await table.add(key);
    });
    afterAll(() => relay.close());

    test('writes that arrive together take two round trips, and reads one', async () => {
      await new Promise((resolve) => setTimeout(resolve, 100));
      relay.writes = 0;
      await times(50, (n) => table.put({ pk: S(`${n}`) }));
      expect(relay.writes).toBe(2);
      await times(50, (n) => table.get({ pk: S(`${n}`) }));
      expect(relay.writes).toBe(3);
    });

    test('a batch of 25 puts and a transaction of 10 take two round trips, as one put does', async () => {
      const items = await times(25, (n) => ({ pk: S(`${n}`) }));
      const RequestItems = { [table.name]: items.map((Item) => ({ PutRequest: { Item } })) };
      const TransactItems = items.slice(0, 10).map((Item) => ({ Put: { TableName: table.name, Item } }));
      let tokens = 0;
      const requests = [
        () => table.put(key),
        () => relay.engine.send('BatchWriteItem', { RequestItems }),
        () => relay.engine.send('TransactWriteItems', { TransactItems, ClientRequestToken: `${++tokens}` }),
      ];
      for (const send of requests) {
        // Background work shares the relay, and can only add to a count.
        const counts = [];
        while (counts.length < 20) {
          relay.writes = 0;
          await send();
          counts.push(relay.writes);
        }
        expect(Math.min(...counts)).toBe(2);
      }
    });

    test('a commit whose reply is lost is OutcomeUnknown, and is not repeated', async () => {
      relay.cutAfter = '{"N":"2"}';
      await expect(table.add(key)).rejects.toMatchObject({ code: 'OutcomeUnknown' });
      expect(await table.get(key)).toMatchObject({ n: N(2) });
    });

    test('a connection lost before the writes are sent costs nothing', async () => {
      relay.cutAfter = 'keyweave_';
      expect((await table.add(key)).Attributes.n).toEqual(N(2));
      expect(relay.cutAfter).toBeUndefined();
    });
  });

  test('service returns by itself after the server ends every connection', async () => {
    const table = await createTable(db.engine);
    await table.add(key);
    await sql(
      db.url,
      'select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()',
    );
    expect((await table.add(key)).Attributes.n).toEqual(N(2));
  });

  test('a table change waits for the batch in flight, and later writes use the new definition', async () => {
    const table = await createTable(db.engine);
    await table.add(key);
    const blocker = await new pg.Client(db.url).connect();
    await blocker.query('begin; lock keyweave.items in share mode');
    const waiters = (count) => until(async () => (await sql(db.url, WAITING)).length === count);
    const inFlight = table.add(key);
    await waiters(1);
    const change = on(db.other, table.name).addIndex(index('gsi', ['n']), { n: 'N' });
    await waiters(2);
    const later = table.add({ pk: S('b') });
    await waiters(3);
    await blocker.end();
    await Promise.all([inFlight, change, later]);
    await table.indexesActive();
    expect((await table.all('Scan', { IndexName: 'gsi' })).map((item) => item.n.N).sort()).toEqual(['1', '2']);
  });

  test('an abort rejects a read with its reason, and a write with OutcomeUnknown', async () => {
    const table = await createTable(db.engine);
    const controller = new AbortController();
    const options = { signal: controller.signal };
    const outcomes = Promise.allSettled([
      table.send('GetItem', { Key: key }, options),
      table.send('PutItem', { Item: key }, options),
    ]);
    controller.abort('enough');
    expect(await outcomes).toMatchObject([{ reason: 'enough' }, { reason: { code: 'OutcomeUnknown' } }]);
  });

  test('closing finishes the requests under way, and refuses later ones', async () => {
    const { name } = await createTable(db.engine);
    const engine = postgres({ url: db.url });
    const writes = times(20, () => on(engine, name).add(key));
    await engine.close();
    expect(await on(db.engine, name).get(key)).toMatchObject({ n: N(20) });
    await writes;
    await expect(on(engine, name).get(key)).rejects.toMatchObject({ code: 'Closed' });
  });
});
