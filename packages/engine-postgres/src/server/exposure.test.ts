import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { get } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { ServiceError } from '@keyweave/core/engine/service-error';
import aws4 from 'aws4';
import { parseAccessKeys } from './access-keys.ts';
import { serve } from './index.ts';

process.env.AWS_EC2_METADATA_DISABLED = 'true';

const KEYS = parseAccessKeys(
  '\uFEFF# Two keys\r\nwriter:secret-of-the-writer:read-write, reader:secret-of-the-reader:read-only\n',
);
const [WRITER, READER] = KEYS;
const MB = 1024 * 1024;
let send: jest.Mock;
let log: jest.Mock;
let server: Awaited<ReturnType<typeof serve>> | undefined;

beforeEach(() => {
  send = jest.fn(async () => ({}));
  log = jest.fn();
});

afterEach(() => server?.close());

async function start(options) {
  server = await serve({ send }, { port: 0, log, ...options });
}

function unsigned(operation = 'GetItem', body = '{}', headers = {}) {
  const { hostname, port } = new URL(server.url);
  const all = { 'X-Amz-Target': `DynamoDB_20120810.${operation}`, ...headers };
  return { hostname, port, method: 'POST', service: 'dynamodb', region: 'eu-west-1', headers: all, body };
}

/** The error's type, or `ok`. */
async function outcome(options) {
  const [response] = await once(request(options).end(options.body), 'response');
  return (await json(response)).__type?.split('#')[1] ?? 'ok';
}

function rawCaller(text) {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => undefined);
  socket.write(text);
  return socket;
}

const head = (length) =>
  `POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Amz-Target: DynamoDB_20120810.Scan\r\nContent-Length: ${length}\r\n\r\n`;

async function eventually(expected, options) {
  while ((await outcome(options)) !== expected) await setTimeout(10);
}

describe('with access keys', () => {
  beforeEach(() => start({ keys: KEYS, logRequests: true }));

  test('the AWS SDK gets in with the right secret only', async () => {
    const list = (credentials) => {
      const client = new DynamoDB({ endpoint: server.url, region: 'us-east-1', credentials, maxAttempts: 1 });
      return client.listTables({}).finally(() => client.destroy());
    };
    await list({ ...WRITER, sessionToken: 'any  token' });
    await expect(list({ ...WRITER, secretAccessKey: READER.secretAccessKey })).rejects.toMatchObject({
      name: 'InvalidSignatureException',
    });
    expect(send).toHaveBeenCalledTimes(1);
    expect(log.mock.calls).toMatchObject([[{ level: 'info', accessKeyId: 'writer' }], [{ level: 'warn' }]]);
  });

  const signed = (headers = {}, key = WRITER) => aws4.sign(unsigned('GetItem', '{"a":1}', headers), key);
  const altered = (options, headers) => ({ ...options, headers: { ...options.headers, ...headers } });
  const minutesOff = (minutes) => ({
    'X-Amz-Date': new Date(Date.now() + minutes * 60_000).toISOString().replace(/[-:]|\.\d+/g, ''),
  });
  const targetLeftOut = () => aws4.sign({ ...unsigned(), extraHeadersToIgnore: { 'x-amz-target': true } }, WRITER);

  test.each([
    ['ok', 'any host name', () => signed({ Host: 'db.example' })],
    ['ok', 'a clock that is a little off', () => signed(minutesOff(-10))],
    ['MissingAuthenticationTokenException', 'no signature', () => unsigned()],
    ['IncompleteSignatureException', 'another scheme', () => altered(signed(), { Authorization: 'Basic abc' })],
    ['IncompleteSignatureException', 'an unsigned operation', targetLeftOut],
    ['UnrecognizedClientException', 'an unknown key', () => signed({}, { ...WRITER, accessKeyId: '__proto__' })],
    ['InvalidSignatureException', 'an old signature', () => signed(minutesOff(-20))],
    ['InvalidSignatureException', 'a future signature', () => signed(minutesOff(20))],
    ['InvalidSignatureException', 'another body', () => ({ ...signed(), body: '{"a":2}' })],
    ['InvalidSignatureException', 'an unsigned body', () => signed({ 'X-Amz-Content-Sha256': 'UNSIGNED-PAYLOAD' })],
    ['InvalidSignatureException', 'a bad path', () => ({ ...signed(), path: '/%' })],
    [
      'InvalidSignatureException',
      'another operation',
      () => altered(signed(), { 'X-Amz-Target': 'DynamoDB_20120810.DeleteItem' }),
    ],
  ])('%s for %s', async (expected, _, options) => {
    expect(await outcome(options())).toBe(expected);
    expect(send).toHaveBeenCalledTimes(expected === 'ok' ? 1 : 0);
  });

  const select = { Statement: ' select * from t' };
  const remove = { Statement: "/* select */ DELETE FROM t WHERE pk = 'a'" };

  test.each([
    ['Query', {}, true],
    ['TransactGetItems', {}, true],
    ['ExecuteStatement', select, true],
    ['BatchExecuteStatement', { Statements: [select] }, true],
    ['ExecuteTransaction', { TransactStatements: [select] }, true],
    ['PutItem', select, false],
    ['DeleteTable', {}, false],
    ['ExecuteStatement', { ...remove, Statements: [select] }, false],
    ['BatchExecuteStatement', { ...select, Statements: [select, remove] }, false],
    ['ExecuteTransaction', { Statements: [select], TransactStatements: [null, remove] }, false],
  ])('a read-only key sends %s %j: %s', async (operation, input, allowed) => {
    const options = aws4.sign(unsigned(operation, JSON.stringify(input)), READER);
    expect(await outcome(options)).toBe(allowed ? 'ok' : 'AccessDeniedException');
    expect(send).toHaveBeenCalledTimes(allowed ? 1 : 0);
  });

  test('the log holds no value, secret or signature', async () => {
    send.mockRejectedValueOnce(new TypeError('private\n    at private'));
    send.mockRejectedValueOnce(new ServiceError('ValidationException', 'private', { Item: { a: { S: 'private' } } }));
    const options = aws4.sign(unsigned('PutItem', '{"private":1}'), WRITER);
    await outcome(options);
    await outcome(options);
    expect(log.mock.calls).toMatchObject([
      [{ level: 'error', operation: 'PutItem', status: 500, error: 'TypeError' }],
      [{ level: 'info', status: 400, error: 'ValidationException' }],
    ]);
    expect(JSON.stringify(log.mock.calls)).not.toMatch(/private|secret-of|Signature=/);
  });

  test('health needs no signature, and follows the engine', async () => {
    expect((await fetch(`${server.url}/health`)).status).toBe(200);
    send.mockRejectedValueOnce(new Error('down'));
    expect((await fetch(`${server.url}/health`)).status).toBe(503);
  });
});

test.each(['', 'a:hunter2:read-only', 'hunter2hunter2hunter2', 'a:read-only:hunter2hunter2hunter2'])(
  'the keys %j stop the server from starting, and are not repeated',
  async (text) => {
    const error = await (async () => start({ keys: parseAccessKeys(text) }))().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'InvalidConfig', message: expect.not.stringContaining('hunter2') });
  },
);

test('keys that are present but undefined do not open the server', () =>
  expect(start({ keys: undefined })).rejects.toMatchObject({ code: 'InvalidConfig' }));

test('TLS comes from files', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'keyweave-tls-'));
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  try {
    const flags = 'req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...flags.split(' '), '-out', certFile, '-keyout', keyFile], { stdio: 'pipe' });
    await expect(start({ tls: { certFile, keyFile: certFile } })).rejects.toMatchObject({ code: 'InvalidConfig' });
    await start({ tls: { certFile, keyFile } });
    const [response] = await once(get(`${server.url}/health`, { ca: readFileSync(certFile) }), 'response');
    expect(await json(response)).toEqual({ status: 'ok' });
  } finally {
    rmSync(folder, { recursive: true });
  }
});

describe('under load', () => {
  test('a request past the limit is throttled, and never reaches the engine', async () => {
    await start({ limits: { requests: 2 } });
    const answers = [];
    send.mockImplementation(() => new Promise((resolve) => answers.push(resolve)));
    const admitted = Promise.all([outcome(unsigned()), outcome(unsigned())]);
    while (answers.length < 2) await setTimeout(10);
    expect(await outcome(unsigned())).toBe('ThrottlingException');
    for (const answer of answers) answer({});
    expect(await admitted).toEqual(['ok', 'ok']);
  });

  test('a half-sent body holds its room until its caller leaves', async () => {
    await start({ limits: { bytes: 1000 } });
    const socket = rawCaller(`${head(2)}{}${head(5000)}${' '.repeat(900)}`);
    await once(socket, 'data');
    const options = unsigned('GetItem', '{}'.padEnd(500));
    expect(await outcome(options)).toBe('ThrottlingException');
    socket.destroy();
    await eventually('ok', options);
  });

  test('replies that nobody reads hold their room until their caller leaves', async () => {
    await start({ limits: { bytes: MB } });
    send.mockResolvedValue({ text: 'x'.repeat(16 * MB) });
    const socket = rawCaller(`${head(2)}{}`.repeat(3));
    await once(socket, 'readable');
    send.mockResolvedValue({});
    expect(await outcome(unsigned())).toBe('ThrottlingException');
    socket.destroy();
    await eventually('ok', unsigned());
  });

  test('past the limit, reads already under way are throttled rather than held, and writes are answered', async () => {
    await start({ limits: { bytes: MB } });
    const answers = [];
    send.mockImplementation(() => new Promise((resolve) => answers.push(resolve)));
    const admitted = Promise.all([outcome(unsigned('Scan')), outcome(unsigned('PutItem'))]);
    while (answers.length < 2) await setTimeout(10);
    send.mockResolvedValue({ text: 'x'.repeat(16 * MB) });
    const socket = rawCaller(`${head(2)}{}`);
    await once(socket, 'readable');
    for (const answer of answers) answer({});
    expect(await admitted).toEqual(['ThrottlingException', 'ok']);
    socket.destroy();
  });

  test('a body that parses into very many values is served alone, beside small ones', async () => {
    await start();
    const wide = (operation) => unsigned(operation, `{"a":[${'{},'.repeat(1_000_000)}{}]}`);
    expect(await outcome(wide('PutItem'))).toBe('ValidationException');
    const answers = [];
    send.mockImplementationOnce(() => new Promise((resolve) => answers.push(resolve)));
    const first = outcome(wide('BatchWriteItem'));
    while (answers.length < 1) await setTimeout(10);
    expect(await outcome(wide('BatchWriteItem'))).toBe('ThrottlingException');
    expect(await outcome(unsigned())).toBe('ok');
    answers[0]({});
    expect(await first).toBe('ok');
    expect(await outcome(unsigned('PutItem', '{"a":[]}'.padEnd(MB)))).toBe('ok');
  });

  test.each([
    ['stops in its headers', 'POST / HTTP/1.1\r\n', { headersMs: 50 }],
    ['stops in its body', `${head(10)}{`, { transferMs: 50 }],
    ['stays idle', `${head(2)}{}`, { idleMs: 200 }],
    ['speaks no HTTP', '\0\0\0\r\n\r\n', {}],
    ['has oversized headers', `POST / HTTP/1.1\r\nA: ${'a'.repeat(20_000)}`, {}],
  ])('a caller that %s is disconnected', async (_, text, limits) => {
    await start({ limits });
    await new Promise((resolve) => rawCaller(text).resume().on('close', resolve));
    expect(log).not.toHaveBeenCalled();
  });
});
