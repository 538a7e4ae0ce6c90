import { postgres } from 'keyweave/postgres';
import pg from 'pg';
import {
  createTable,
  definitions,
  index,
  N,
  on,
  S,
  sized,
  sql,
  times,
  useDatabase,
  where,
} from '../engine-postgres/fixtures.ts';
import { citusNodes, describeOnCitus } from '../support/citus.ts';
import { createTestDatabase } from '../support/postgres-server.ts';

const KEY = { pk: 'S', sk: 'S' };
const WITH_INDEX = {
  AttributeDefinitions: definitions({ ...KEY, g: 'S' }),
  GlobalSecondaryIndexes: [index('gsi', ['g', 'sk'])],
};
const item = (n) => ({ pk: S(`p${n % 100}`), sk: S(`s${n}`), g: S(`g${n % 50}`) });
const keyOf = ({ pk, sk }) => ({ pk, sk });

describeOnCitus('what a request sends to the workers', () => {
  const db = useDatabase();
  const commands = [];
  let pool: pg.Pool;
  let engine: ReturnType<typeof postgres>;
  let table: ReturnType<typeof on>;
  beforeAll(async () => {
    const filled = await createTable(db.engine, KEY, WITH_INDEX);
    await times(400, (n) => filled.put(item(n)));
    // Citus then reports each command that it sends.
    pool = new pg.Pool({ connectionString: db.url, options: '-c citus.log_remote_commands=on', allowExitOnIdle: true });
    pool.on('connect', (client) => client.on('notice', ({ message }) => commands.push(message)));
    pool.on('error', () => {});
    engine = postgres({ pool });
    table = on(engine, filled.name);
  });
  afterAll(() => engine.close());

  /** The shard that each of the request's commands of this kind names. */
  async function shardsOf(request, kind = /^issuing/) {
    commands.length = 0;
    const reply = await request();
    const named = commands.filter((command) => kind.test(command));
    return { reply, shards: named.flatMap((command) => [...new Set(command.match(/\bitems_\d+/g))]) };
  }

  test('a get is one command on one shard', async () => {
    const { reply, shards } = await shardsOf(() => table.get(keyOf(item(7))));
    expect(reply).toEqual(item(7));
    expect(shards).toHaveLength(1);
  });

  test.each([
    ['a table', where('pk = :p', { p: S('p7') }), 4],
    ['a table, backwards', { ...where('pk = :p', { p: S('p7') }), ScanIndexForward: false, Limit: 3 }, 3],
    ['a global index', { ...where('g = :g', { g: S('g7') }), IndexName: 'gsi' }, 8],
  ])('a query of %s is one command on one shard', async (_, input, count) => {
    const { reply, shards } = await shardsOf(() => table.send('Query', input));
    expect(reply.Count).toBe(count);
    expect(shards).toHaveLength(1);
  });

  test('a scan visits every shard, and every worker has rows', async () => {
    const { reply, shards } = await shardsOf(() => table.send('Scan'));
    expect(reply.Count).toBe(400);
    expect(new Set(shards).size).toBe(8);
    const used = await sql(
      db.url,
      `select distinct groupid from pg_dist_placement
      join run_command_on_shards('keyweave.items', 'select count(*) from %s') using (shardid) where result <> '0'`,
    );
    expect(used).toHaveLength((await citusNodes(db.url)).length - 1);
  });

  test('a batch is one command to a shard for its reads, one for its puts and one for its deletes', async () => {
    const items = await times(100, (n) => item(1000 + n));
    const transact = (actions) => () => engine.send('TransactWriteItems', { TransactItems: actions });
    const TableName = table.name;
    const batches = [
      [transact(items.map((Item) => ({ Put: { TableName, Item } }))), /^issuing INSERT/],
      [() => engine.send('BatchGetItem', { RequestItems: { [TableName]: { Keys: items.map(keyOf) } } })],
      [transact(items.map((each) => ({ Delete: { TableName, Key: keyOf(each) } }))), /^issuing DELETE/],
    ];
    for (const [request, kind] of batches) {
      const { shards } = await shardsOf(request, kind);
      expect([shards.length, new Set(shards).size]).toEqual([8, 8]);
    }
  });

  test('even a lone delete commits in two phases, and so together with the change log', async () => {
    const lone = await createTable(engine);
    await lone.put({ pk: S('a') });
    await shardsOf(() => lone.send('DeleteItem', { Key: { pk: S('a') } }));
    expect(commands.filter((command) => command.startsWith('issuing PREPARE TRANSACTION'))).toHaveLength(1);
  });
});

describeOnCitus('a distributed database', () => {
  const db = useDatabase();

  test('a scan gives each item once, in pages of 1 MB, when sizes vary and one partition has most items', async () => {
    const table = await createTable(db.engine, KEY);
    const items = await times(1500, (n) =>
      sized(n % 97 ? 700 : 150_000, { pk: S(n % 3 ? 'large' : `p${n}`), sk: S(`${n}`) }),
    );
    await Promise.all(items.map((each) => table.put(each)));
    const first = await table.send('Scan');
    const sizes = first.Items.map(({ sk }) => (Number(sk.S) % 97 ? 700 : 150_000));
    const total = sizes.reduce((sum, size) => sum + size);
    expect(total).toBeGreaterThanOrEqual(1024 * 1024);
    expect(total - sizes.at(-1)).toBeLessThan(1024 * 1024);
    const keys = (list) => list.map(({ sk }) => sk.S).sort();
    expect(keys(await table.all('Scan'))).toEqual(keys(items));
    expect(keys(await table.all('Scan', { Limit: 300 }))).toEqual(keys(items));
  });

  test('no write is lost while a shard moves to another worker', async () => {
    const table = await createTable(db.engine);
    const keys = await times(16, (n) => ({ pk: S(`${n}`) }));
    let moving = true;
    const writers = keys.map(async (key, n) => {
      const through = on(n % 2 ? db.engine : db.other, table.name);
      let added = 0;
      do await through.add(key).then(() => added++);
      while (moving);
      return { ...key, n: N(added) };
    });
    const moves = await sql(
      db.url,
      `select shardid, source.nodeid as source, (
        select min(nodeid) from pg_dist_node where groupid not in (0, source.groupid)) as target
      from pg_dist_placement join pg_dist_node source using (groupid) order by shardid limit 3`,
    );
    for (const { shardid, source, target } of moves) {
      await sql(db.url, "select citus_move_shard_placement($1, $2::int, $3::int, 'block_writes')", [
        shardid,
        source,
        target,
      ]);
    }
    moving = false;
    const expected = await Promise.all(writers);
    expect(await Promise.all(keys.map(table.get))).toEqual(expected);
  });
});

describeOnCitus('a database that is older than its distribution', () => {
  test('stays whole until an operator distributes it by partition, and then keeps its items', async () => {
    const { url, drop } = await createTestDatabase();
    const withEngine = async (work) => {
      const engine = postgres({ url });
      return work(engine).finally(() => engine.close());
    };
    const distributed = async () => (await sql(url, 'select from pg_dist_partition')).length > 0;
    try {
      const { name } = await withEngine(createTable);
      await sql(
        url,
        "select undistribute_table('keyweave.items'); drop function keyweave.citus_settle_first, keyweave.citus_put_rows cascade",
      );
      await withEngine((engine) => times(20, (n) => on(engine, name).put({ pk: S(`${n}`) })));
      expect(await distributed()).toBe(false);

      await sql(url, "select create_distributed_table('keyweave.items', 'keyspace')");
      await expect(withEngine((engine) => engine.send('ListTables', {}))).rejects.toMatchObject({
        code: 'IncompatibleDatabase',
        message: expect.stringContaining('by keyspace is not supported'),
      });

      await sql(url, "select alter_distributed_table('keyweave.items', distribution_column => 'partition')");
      await withEngine((engine) => on(engine, name).put({ pk: S('later') }));
      expect(await withEngine((engine) => on(engine, name).all('Scan'))).toHaveLength(21);
    } finally {
      await drop();
    }
  });
});
