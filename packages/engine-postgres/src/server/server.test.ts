import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { DynamoDBClient, GetItemCommand, TransactWriteItemsCommand } from '@aws-sdk/client-dynamodb';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { KeyweaveError } from '@keyweave/core/errors';
import { serve } from './index.ts';

process.env.AWS_EC2_METADATA_DISABLED = 'true';

const MB = 1024 * 1024;
let send: jest.Mock;
let log: jest.Mock;
let server: Awaited<ReturnType<typeof serve>>;

beforeEach(async () => {
  send = jest.fn(async (operation, input) => ({ operation, input }));
  log = jest.fn();
  server = await serve({ send }, { port: 0, log });
});

afterEach(() => server.close());

async function post(body, headers = {}, { url = server.url, method = 'POST' } = {}) {
  const outgoing = request(url, { method, headers: { 'x-amz-target': 'DynamoDB_20120810.GetItem', ...headers } });
  outgoing.end(body);
  const [[response]] = await Promise.all([once(outgoing, 'response'), once(outgoing, 'finish')]);
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, json: JSON.parse(bytes.toString()) };
}

describe('replies', () => {
  test('carry the output, a request id of their own and a checksum', async () => {
    const input = { text: '€😀"[{'.repeat(50_000), many: new Array(2000).fill({ L: [] }) };
    const [first, second] = await Promise.all([post(JSON.stringify(input)), post('{}')]);
    expect(first.json).toEqual({ operation: 'GetItem', input });
    expect(first.headers).toMatchObject({
      'content-type': 'application/x-amz-json-1.0',
      'x-amz-crc32': String(crc32(first.bytes)),
    });
    expect(first.headers['x-amzn-requestid']).not.toBe(second.headers['x-amzn-requestid']);
  });

  test('are passed on as text when the engine offers it', async () => {
    const texts = await serve({ send, sendForText: async () => '{ "as":  "is" }' }, { port: 0, host: 'localhost' });
    const { bytes } = await post('{}', {}, texts);
    await texts.close();
    expect(bytes.toString()).toBe('{ "as":  "is" }');
  });

  test('are understood by the AWS SDK', async () => {
    const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
    const client = new DynamoDBClient({ endpoint: server.url, region: 'us-east-1', credentials });
    send.mockResolvedValueOnce({ Item: { b: { B: 'AAE=' } } });
    const { Item } = await client.send(new GetItemCommand({ TableName: 'table', Key: {} }));
    expect([...Item.b.B]).toEqual([0, 1]);

    const CancellationReasons = [{ Code: 'None' }, { Code: 'ConditionalCheckFailed', Item: { a: { N: '1' } } }];
    send.mockRejectedValueOnce(new ServiceError('TransactionCanceledException', 'No', { CancellationReasons }));
    await expect(client.send(new TransactWriteItemsCommand({ TransactItems: [] }))).rejects.toMatchObject({
      name: 'TransactionCanceledException',
      message: 'No',
      CancellationReasons,
    });
    client.destroy();
  });

  test.each([
    [new ServiceError('ValidationException', 'Why'), 400, 'com.amazon.coral.validate#ValidationException'],
    [new ServiceError('ResourceInUseException', 'Why'), 400, 'com.amazonaws.dynamodb.v20120810#ResourceInUseException'],
    [new KeyweaveError('OutcomeUnknown', 'Why'), 500, 'com.amazonaws.dynamodb.v20120810#InternalServerError'],
    [new KeyweaveError('Unavailable', 'Why'), 503, 'com.amazonaws.dynamodb.v20120810#ServiceUnavailable'],
  ])('%s is HTTP %i', async (error, status, type) => {
    send.mockRejectedValue(error);
    expect(await post('{}')).toMatchObject({ status, json: { __type: type, message: 'Why' } });
    expect(log.mock.calls).toMatchObject(status === 400 ? [] : [[{ level: 'error', status, error: error.code }]]);
  });

  test('keep an unexpected error’s message from the caller, even if reporting it fails', async () => {
    send.mockRejectedValue(new TypeError('a stored value'));
    log.mockImplementation(() => {
      throw new Error('The log is full');
    });
    expect(await post('{}')).toMatchObject({ status: 500, json: { message: 'Internal server error' } });
  });
});

describe('requests that never reach the engine', () => {
  afterEach(() => expect(send).not.toHaveBeenCalled());

  test.each([
    ['SerializationException', '{"secret', {}],
    ['SerializationException', '', {}],
    ['SerializationException', '[]', {}],
    ['SerializationException', 'null', {}],
    ['SerializationException', Buffer.from('{"a":"\xff"}', 'latin1'), {}],
    ['UnknownOperationException', '{}', { 'x-amz-target': 'DynamoDB_20111205.GetItem' }],
    ['UnknownOperationException', '{}', { 'x-amz-target': 'DynamoDB_20120810.constructor' }],
    ['AccessDeniedException', '{}', { origin: 'http://localhost:3000' }],
    ['AccessDeniedException', '{}', { origin: 'null' }],
    ['AccessDeniedException', '{}', { host: 'site.example:8000' }],
    ['AccessDeniedException', '{}', { host: '127.0.0.1.site.example' }],
  ])('%s for %j with %j', async (name, body, headers) => {
    const { status, json } = await post(body, headers);
    expect([status, json.__type]).toEqual([400, `com.amazon.coral.service#${name}`]);
    expect(json.message).not.toContain('secret');
  });

  test('JSON nested far deeper than any item', async () => {
    const { json } = await post(`{"a\\\\":${'['.repeat(MB)}${']'.repeat(MB)}}`);
    expect(json.message).toMatch('Nesting Levels');
  });

  test('DescribeEndpoints, which names the address that was called', async () => {
    const { json } = await post('{}', { 'x-amz-target': 'DynamoDB_20120810.DescribeEndpoints' });
    expect(json).toEqual({ Endpoints: [{ Address: new URL(server.url).host, CachePeriodInMinutes: 1440 }] });
  });

  test('a method other than POST', async () => {
    expect((await post('', {}, { method: 'PUT' })).json.__type).toMatch(/UnknownOperationException$/);
  });

  test.each([{}, { 'transfer-encoding': 'chunked' }])('a body past 16 MB, with %j', async (headers) => {
    expect((await post('{}'.padEnd(16 * MB + 1), headers)).status).toBe(413);
  });
});

describe('a compressed request', () => {
  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
  ])('is read as %s, up to 16 MB', async (encoding, compress) => {
    const headers = { 'content-encoding': encoding };
    expect((await post(compress('{"a":1}'), headers)).json.input).toEqual({ a: 1 });
    expect((await post(compress('{}'.padEnd(16 * MB + 1)), headers)).status).toBe(413);
    expect((await post('{}', headers)).json.message).toContain(`not valid ${encoding}`);
  });

  test('in another encoding is refused', async () => {
    expect((await post('{}', { 'content-encoding': 'br' })).json.message).toContain('gzip or deflate');
  });
});

describe('listening', () => {
  test('the root answers a health check', async () => {
    expect((await post('', {}, { method: 'GET' })).json).toEqual({ status: 'ok' });
  });

  test('a body of 16 MB is taken', async () => {
    expect((await post('{}'.padEnd(16 * MB))).status).toBe(200);
  });

  test.each([{ host: '0.0.0.0' }, { host: '' }, { host: '127.site.example' }, { port: 70_000 }, { port: Number.NaN }])(
    '%j is refused',
    (options) => expect(serve({ send }, { port: 0, ...options })).rejects.toMatchObject({ code: 'InvalidConfig' }),
  );

  test('a port in use is named as the cause', async () => {
    await expect(serve({ send }, { port: Number(new URL(server.url).port) })).rejects.toThrow('it is in use');
  });

  test('close answers the request under way, and does not wait for a stalled caller', async () => {
    const stalled = connect(Number(new URL(server.url).port), '127.0.0.1').resume();
    stalled.write('POST / HTTP/1.1\r\n');
    let closed: Promise<unknown> | undefined;
    send.mockImplementation(() => {
      closed = Promise.all([server.close(), once(stalled, 'close')]);
      return new Promise((resolve) => setTimeout(resolve, 1100, { done: true }));
    });
    expect(await post('{}')).toMatchObject({ json: { done: true }, headers: { connection: 'close' } });
    await closed;
    await expect(post('{}')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  });
});
