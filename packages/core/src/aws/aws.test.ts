import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import {
  ConditionalCheckFailedException,
  DynamoDBClient,
  GetItemCommand,
  TransactionCanceledException,
} from '@aws-sdk/client-dynamodb';
import {
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  TransactWriteCommand,
  UpdateCommand,
} from '@aws-sdk/lib-dynamodb';
import dynalite from 'dynalite';
import fc from 'fast-check';
import type { Engine } from '../engine/engine.ts';
import { ServiceError } from '../engine/service-error.ts';
import { aws, documentClient } from './index.ts';

process.env.AWS_EC2_METADATA_DISABLED = 'true';

const TableName = 'things';
const store = dynalite({ createTableMs: 0 });
let settings = {};
let engine: Engine;
let keys = 0;
let faults = [];
let received = [];

const listen = async (server, port = 0) => {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
};
const forward = (request, body) =>
  new Promise((resolve) => {
    const target = { host: '127.0.0.1', port: store.address().port, method: 'POST', headers: request.headers };
    http.request(target, async (reply) => resolve({ status: reply.statusCode, body: await buffer(reply) })).end(body);
  });
const refuse = (status, name, members) => (response) =>
  response.writeHead(status).end(JSON.stringify({ __type: `com.amazonaws.dynamodb.v20120810#${name}`, ...members }));
const applyThen = (fault) => async (response, apply) => fault(response, await apply());
const pass = applyThen((response, reply) => response.writeHead(reply.status).end(reply.body));
const dropReply = applyThen((response) => response.destroy());

// Stands between the SDK and dynalite, and does to each request what the next entry of `faults` says.
const handle = async (request, response) => {
  const body = await buffer(request);
  received.push({ headers: request.headers, input: JSON.parse(body) });
  await (faults.shift() ?? pass)(response, () => forward(request, body));
};
const proxy = http.createServer(handle);

const newKey = () => ({ pk: { S: `key${keys++}` } });
const addOne = (Key) => ({
  TableName,
  Key,
  UpdateExpression: 'ADD n :n',
  ExpressionAttributeValues: { ':n': { N: '1' } },
});
const countAt = async (Key) => (await engine.send('GetItem', { TableName, Key, ConsistentRead: true })).Item?.n.N;
const unusedEndpoint = async () => {
  const server = http.createServer();
  const endpoint = await listen(server);
  await once(server.close(), 'close');
  return endpoint;
};

beforeAll(async () => {
  await listen(store);
  settings = {
    endpoint: await listen(proxy),
    region: 'us-east-1',
    credentials: { accessKeyId: 'a', secretAccessKey: 'b' },
  };
  engine = aws(settings);
  await engine.send('CreateTable', {
    TableName,
    KeySchema: [{ AttributeName: 'pk', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'pk', AttributeType: 'S' }],
    BillingMode: 'PAY_PER_REQUEST',
  });
  while ((await engine.send('DescribeTable', { TableName })).Table.TableStatus !== 'ACTIVE');
});
beforeEach(() => {
  faults = [];
  received = [];
});
afterAll(async () => {
  await engine.close();
  proxy.close().closeAllConnections();
  await new Promise((resolve) => store.close(resolve));
});

describe('wire JSON', () => {
  test('concurrent requests keep their own text, binary and numbers', async () => {
    const values = fc.sample(fc.tuple(fc.string({ unit: 'binary' }), fc.uint8Array({ minLength: 1 })), {
      seed: 1,
      numRuns: 30,
    });
    await Promise.all(
      values.map(async ([text, bytes]) => {
        const Key = newKey();
        const Item = {
          ...Key,
          s: { S: text },
          b: { B: Buffer.from(bytes).toString('base64') },
          n: { N: '1234567890123456789012.5' },
        };
        await engine.send('PutItem', Object.freeze({ TableName, Item }));
        expect(await engine.send('GetItem', { TableName, Key, ConsistentRead: true })).toEqual({ Item });
      }),
    );
  });

  test('timestamps stay numbers', async () => {
    expect((await engine.send('DescribeTable', { TableName })).Table.CreationDateTime).toEqual(expect.any(Number));
  });

  test('a refusal is a ServiceError with its members', async () => {
    const CancellationReasons = [{ Code: 'ConditionalCheckFailed', Item: { b: { B: 'AQ==' } } }];
    faults = [refuse(400, 'TransactionCanceledException', { Message: 'Cancelled', CancellationReasons })];
    const error = await engine.send('TransactWriteItems', { TransactItems: [] }).catch((caught) => caught);
    expect(error).toBeInstanceOf(ServiceError);
    expect([error.name, error.message, error.details]).toEqual([
      'TransactionCanceledException',
      'Cancelled',
      { CancellationReasons },
    ]);
  });

  test('an unknown operation says so', async () => {
    await expect(engine.send('DescribeReplication', {})).rejects.toMatchObject({ code: 'NotSupported' });
  });
});

test('each request is signed as a stock client signs it, with the credentials of the moment', async () => {
  let accessKeyId = 'first';
  const expiring = async () => ({ accessKeyId, secretAccessKey: 'b', expiration: new Date(Date.now() + 1000) });
  const rotating = aws({ ...settings, credentials: expiring });
  await rotating.send('ListTables', {});
  accessKeyId = 'second';
  await rotating.send('ListTables', { ExclusiveStartTableName: 'é' }).catch(() => {});
  await rotating.close();

  const { authorization, 'user-agent': _, connection: __, ...headers } = received[1].headers;
  const signer = await new DynamoDBClient({ ...settings, credentials: expiring }).config.signer();
  const signingDate = new Date(headers['x-amz-date'].replace(/(....)(..)(..T..)(..)/, '$1-$2-$3:$4:'));
  const request = { method: 'POST', path: '/', query: {}, headers, body: JSON.stringify(received[1].input) };
  expect(authorization).toMatch(/Credential=second\/\d{8}\/us-east-1\/dynamodb\//);
  expect(authorization).toBe((await signer.sign(request, { signingDate })).headers.authorization);
});

describe('a write is never applied twice', () => {
  test.each([
    ['is dropped', dropReply],
    ['is a 500', applyThen(refuse(500, 'InternalServerError'))],
    ['is a gateway error page', applyThen((response) => response.writeHead(502).end('<html>'))],
    ['is not JSON', applyThen((response) => response.end('{"Attri'))],
    [
      'is cut short',
      applyThen((response) => response.writeHead(200, { 'content-length': 9 }).write('{', () => response.destroy())),
    ],
  ])('when its reply %s', async (_, fault) => {
    const Key = newKey();
    faults = [fault];
    await expect(engine.send('UpdateItem', addOne(Key))).rejects.toMatchObject({ code: 'OutcomeUnknown' });
    expect(await countAt(Key)).toBe('1');
  });

  test('even by a client that retries everything', async () => {
    const token = (count) => ({ getRetryCount: () => count, getRetryDelay: () => 0 });
    const retryStrategy = {
      acquireInitialRetryToken: async () => token(0),
      refreshRetryTokenForRetry: async (last) =>
        last.getRetryCount() < 3 ? token(last.getRetryCount() + 1) : Promise.reject(),
      recordSuccess() {},
    };
    const client = new DynamoDBClient({ ...settings, retryStrategy });
    const Key = newKey();
    faults = [dropReply];
    await expect(aws({ client }).send('UpdateItem', addOne(Key))).rejects.toMatchObject({ code: 'OutcomeUnknown' });
    expect(await countAt(Key)).toBe('1');
    client.destroy();
  });

  test('but is retried after throttling', async () => {
    const Key = newKey();
    faults = [refuse(400, 'ProvisionedThroughputExceededException')];
    await engine.send('UpdateItem', addOne(Key));
    expect(received).toHaveLength(2);
    expect(await countAt(Key)).toBe('1');
  });

  test('and after a refused connection', async () => {
    const endpoint = await unusedEndpoint();
    const late = http.createServer(handle);
    const client = new DynamoDBClient({ ...settings, endpoint });
    const startServerOnFailure = (next) => (args) =>
      next(args).catch(async (error) => {
        await listen(late, new URL(endpoint).port);
        throw error;
      });
    client.middlewareStack.add(startServerOnFailure, { step: 'deserialize', priority: 'low' });
    const Key = newKey();
    await aws({ client }).send('UpdateItem', addOne(Key));
    expect([late.listening, await countAt(Key)]).toEqual([true, '1']);
    client.destroy();
    late.close();
  });
});

describe('after a lost reply', () => {
  test('reads and idempotent writes are resent', async () => {
    const Item = newKey();
    faults = [dropReply, pass, dropReply];
    await engine.send('PutItem', { TableName, Item }, { idempotent: true });
    expect(await engine.send('GetItem', { TableName, Key: Item })).toEqual({ Item });
    expect(received).toHaveLength(4);
  });

  test('a transaction is resent with the same token', async () => {
    faults = [dropReply, (response) => response.end('{}')];
    await engine.send('TransactWriteItems', { TransactItems: [] });
    const [first, second] = received.map(({ input }) => input.ClientRequestToken);
    expect([first.length, second]).toEqual([36, first]);
  });

  test('a refusal of the resent write does not claim that nothing was written', async () => {
    faults = [dropReply];
    const input = { TableName, Item: newKey(), ConditionExpression: 'attribute_not_exists(pk)' };
    await expect(engine.send('PutItem', input, { idempotent: true })).rejects.toMatchObject({ code: 'OutcomeUnknown' });
  });
});

describe('failures', () => {
  test('nobody listening is Unavailable', async () => {
    const unreachable = aws({ ...settings, endpoint: await unusedEndpoint() });
    await expect(unreachable.send('UpdateItem', addOne(newKey()))).rejects.toMatchObject({ code: 'Unavailable' });
  });

  test('missing credentials are AccessDenied', async () => {
    const credentials = () => Promise.reject(Object.assign(new Error('None'), { name: 'CredentialsProviderError' }));
    await expect(aws({ ...settings, credentials }).send('ListTables', {})).rejects.toMatchObject({
      code: 'AccessDenied',
    });
  });

  test('an abort gives a read its reason, and a sent write OutcomeUnknown', async () => {
    const abortInFlight = (operation, input) => {
      const controller = new AbortController();
      faults = [() => controller.abort('enough')];
      return engine.send(operation, input, { signal: controller.signal });
    };
    await expect(abortInFlight('ListTables', {})).rejects.toBe('enough');
    await expect(abortInFlight('UpdateItem', addOne(newKey()))).rejects.toMatchObject({ code: 'OutcomeUnknown' });
    await expect(engine.send('UpdateItem', addOne(newKey()), { signal: AbortSignal.abort('early') })).rejects.toBe(
      'early',
    );
  });

  test('options that would be ignored are refused', () => {
    const client = new DynamoDBClient(settings);
    for (const options of [{ client: undefined }, { client, region: 'eu-west-1' }, client]) {
      expect(() => aws(options)).toThrow(expect.objectContaining({ code: 'InvalidConfig' }));
    }
  });

  test('close finishes what is under way, then refuses', async () => {
    const closing = aws(settings);
    const listed = closing.send('ListTables', {});
    await closing.close();
    expect(await listed).toEqual({ TableNames: [TableName] });
    await expect(closing.send('ListTables', {})).rejects.toMatchObject({ code: 'Closed' });
  });
});

test.each([
  ['DynamoDBClient', (client) => client],
  ['DynamoDBDocumentClient', (client) => DynamoDBDocumentClient.from(client)],
])("a user's %s keeps its middleware, and is left as it was", async (_, wrap) => {
  const client = new DynamoDBClient(settings);
  const addHeader = (next) => (args) => {
    args.request.headers['x-mine'] = 'yes';
    return next(args);
  };
  client.middlewareStack.add(addHeader, { step: 'build' });
  const before = client.middlewareStack.identify();
  const destroy = jest.spyOn(client.config.requestHandler, 'destroy');
  const borrowed = aws({ client: wrap(client) });
  const Key = newKey();
  await borrowed.send('PutItem', { TableName, Item: { ...Key, b: { B: 'AQI=' } } });
  await borrowed.close();

  expect(received[0].headers['x-mine']).toBe('yes');
  expect(client.middlewareStack.identify()).toEqual(before);
  expect(destroy).not.toHaveBeenCalled();
  expect([...(await client.send(new GetItemCommand({ TableName, Key }))).Item.b.B]).toEqual([1, 2]);
  client.destroy();
});

describe('documentClient', () => {
  test('stores plain values, and throws the classes of the SDK', async () => {
    const client = documentClient(engine);
    const Item = { pk: 'plain é', tags: new Set(['a']), nested: { list: [1, null] } };
    await client.send(new PutCommand({ TableName, Item }));
    expect((await client.send(new GetCommand({ TableName, Key: { pk: Item.pk } }))).Item).toEqual(Item);
    const again = new PutCommand({ TableName, Item, ConditionExpression: 'attribute_not_exists(pk)' });
    await expect(client.send(again)).rejects.toBeInstanceOf(ConditionalCheckFailedException);
  });

  test("keeps a cancellation's reasons", async () => {
    faults = [refuse(400, 'TransactionCanceledException', { CancellationReasons: [{ Code: 'None' }] })];
    const error = await documentClient(engine)
      .send(new TransactWriteCommand({ TransactItems: [] }))
      .catch((caught) => caught);
    expect(error).toBeInstanceOf(TransactionCanceledException);
    expect(error.CancellationReasons).toEqual([{ Code: 'None' }]);
  });

  test('does not resend a write whose outcome is unknown', async () => {
    const Key = newKey();
    faults = [dropReply];
    const add = new UpdateCommand({ ...addOne({ pk: Key.pk.S }), ExpressionAttributeValues: { ':n': 1 } });
    await expect(documentClient(engine).send(add)).rejects.toMatchObject({ code: 'OutcomeUnknown' });
    expect(await countAt(Key)).toBe('1');
  });
});
