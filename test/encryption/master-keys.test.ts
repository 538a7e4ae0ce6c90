import { randomBytes, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { inspect } from 'node:util';
import { sessionOf } from '@keyweave/core/client/connect';
import { pushWith } from '@keyweave/core/push/push';
import { defineTable } from 'keyweave';
import { postgres } from 'keyweave/postgres';
import * as z from 'zod';
import { createTable, on } from '../engine-postgres/fixtures.ts';
import { generateClient } from '../support/client.ts';
import { describeOnServer } from '../support/postgres-server.ts';
import { Project, tool } from '../support/project.ts';
import { openStream } from '../support/streams.ts';
import {
  converted,
  described,
  dump,
  ENCRYPTED,
  indexedTable,
  itemOf,
  keyOf,
  MARKER,
  newKey,
  traces,
  useFreshDatabase,
} from './fixtures.ts';

const ARN = 'arn:aws:kms:eu-west-1:111122223333:key/1234abcd';

/** Stands where the SDK's HTTP handler would, and answers as KMS's Encrypt and Decrypt are documented to. */
function stubKms() {
  const blobs = new Map();
  const kms = { calls: [], refuse: undefined };
  function answer(operation, { KeyId, Plaintext, CiphertextBlob, EncryptionContext }) {
    const refusal = kms.refuse?.(operation) ?? (['alias/app', ARN].includes(KeyId) ? undefined : 'NotFoundException');
    if (refusal) return { __type: refusal, message: 'refused' };
    const context = JSON.stringify(EncryptionContext);
    if (operation === 'Decrypt')
      return blobs.has(CiphertextBlob + context)
        ? { KeyId: ARN, Plaintext: blobs.get(CiphertextBlob + context) }
        : { __type: 'InvalidCiphertextException' };
    const blob = Buffer.from(randomUUID()).toString('base64');
    blobs.set(blob + context, Plaintext);
    return { KeyId: ARN, CiphertextBlob: blob };
  }
  const requestHandler = {
    async handle({ headers, body }) {
      const operation = headers['x-amz-target'].replace('TrentService.', '');
      kms.calls.push(`${operation} ${/\d{8}\/([\w-]+)\/kms/.exec(headers.authorization)[1]}`);
      const reply = answer(operation, JSON.parse(typeof body === 'string' ? body : new TextDecoder().decode(body)));
      const statusCode = reply.__type === 'KMSInternalException' ? 500 : reply.__type ? 400 : 200;
      return { response: { statusCode, headers: {}, body: Readable.from([Buffer.from(JSON.stringify(reply))]) } };
    },
  };
  const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
  kms.config = { region: 'us-east-1', endpoint: 'http://127.0.0.1:9', credentials, requestHandler, maxAttempts: 1 };
  return kms;
}

describe('a list of master keys', () => {
  const secret = 'correct-horse-battery-staple';
  test.each([
    [secret, /entry, number 1, that is neither/],
    [[newKey(), `name:${secret}`], /number 2/],
    [' # only a comment', /holds no key/],
    [undefined, /Is its variable set/],
    [{ file: secret }, /cannot be read \(ENOENT\)/],
  ])('is refused without showing it: %#', (masterKeys, message) => {
    let error: unknown;
    try {
      postgres({ memory: true, masterKeys });
    } catch (thrown) {
      error = thrown;
    }
    expect(error).toMatchObject({ code: 'InvalidConfig', message: expect.stringMatching(message) });
    expect(inspect(error, { depth: 9 })).not.toContain(secret);
  });

  test('does not show in a printed engine', async () => {
    const masterKeys = randomBytes(32).toString('hex');
    const engine = postgres({ memory: true, masterKeys });
    expect(inspect(engine, { depth: 9, showHidden: true })).not.toContain(masterKeys);
    await engine.close();
  });
});

describeOnServer('master keys', () => {
  const db = useFreshDatabase();

  test('the command rotates them, from a file or the environment, and then the old key opens nothing', async () => {
    const [old, next] = [newKey(), randomBytes(32).toString('hex')];
    const engine = db.open({ masterKeys: old });
    const table = await indexedTable(engine, ENCRYPTED);
    await table.put(itemOf(1));
    const before = (await described(table)).SSEDescription.KMSMasterKeyArn;
    const project = new Project().write({ keys: `# new\r\n${next}\r\n${old} # old\r\n` });
    try {
      const rotate = (variables, ...flags) =>
        project.start(tool('keyweave', 'rotate-keys', ...flags), { KEYWEAVE_DATABASE_URL: db.url, ...variables }).ended;
      expect(await rotate({ KEYWEAVE_MASTER_KEYS: next })).toEqual({
        code: 1,
        output: expect.stringContaining(before),
      });
      const rotated = await rotate({ KEYWEAVE_MASTER_KEY_FILE: 'keys' });
      const after = (await described(table)).SSEDescription.KMSMasterKeyArn;
      expect(after).not.toBe(before);
      expect(rotated).toEqual({ code: 0, output: expect.stringContaining(after) });
      // An engine that is running keeps the data key that it has.
      await table.put(itemOf(2));
      await engine.close();
      expect(await rotate({ KEYWEAVE_MASTER_KEYS: next }, '--table', table.name)).toMatchObject({ code: 0 });
    } finally {
      await project.remove();
    }
    const renewed = db.open({ masterKeys: next });
    expect(await described(on(renewed, table.name))).toMatchObject({ SSEDescription: { Status: 'ENABLED' } });
    expect(await on(renewed, table.name).get(keyOf(1))).toEqual(itemOf(1));
    expect(await (await openStream(renewed, table.name)).rest()).toHaveLength(2);
    await expect(on(db.open({ masterKeys: old }), table.name).get(keyOf(1))).rejects.toThrow('which this engine lacks');
  });

  test('KMS wraps the data key, and is asked once by each engine', async () => {
    const kms = stubKms();
    const open = () => db.open({ masterKeys: 'kms:alias/app', kms: kms.config });
    const table = await indexedTable(open(), ENCRYPTED);
    expect((await described(table)).SSEDescription.KMSMasterKeyArn).toBe(ARN);
    expect(kms.calls.splice(0)).toEqual(['Encrypt us-east-1', 'Decrypt eu-west-1']);
    const other = on(open(), table.name);
    await Promise.all([1, 2, 3].map((n) => other.put(itemOf(n))));
    expect(await other.get(keyOf(1))).toEqual(itemOf(1));
    expect(kms.calls.splice(0)).toEqual(['Decrypt eu-west-1']);
    expect(traces(await dump(db.url))).toEqual([]);

    for (const [refusal, code] of [
      ['DisabledException', 'DecryptionFailed'],
      ['KMSInternalException', 'Unavailable'],
    ]) {
      kms.refuse = () => refusal;
      const read = on(open(), table.name).get(keyOf(1));
      await expect(read).rejects.toMatchObject({ code, message: expect.stringContaining(refusal) });
    }
    kms.calls.length = 0;
    await expect(on(db.open({ masterKeys: newKey(), kms: kms.config }), table.name).get(keyOf(1))).rejects.toThrow(ARN);
    expect(kms.calls).toEqual([]);
  });

  test('a key moves into KMS, but not while KMS would refuse to give it back', async () => {
    const [kms, own] = [stubKms(), newKey()];
    const { name, put } = await indexedTable(db.open({ masterKeys: own }), ENCRYPTED);
    await put(itemOf(1));
    const engine = db.open({ masterKeys: [`kms:${ARN}`, own], kms: kms.config });
    kms.refuse = (operation) => (operation === 'Decrypt' ? 'AccessDeniedException' : undefined);
    await expect(engine.send('RotateMasterKeys', {})).rejects.toThrow('AccessDeniedException');
    await expect(createTable(engine, undefined, ENCRYPTED)).rejects.toThrow('AccessDeniedException');
    kms.refuse = undefined;
    expect(await engine.send('RotateMasterKeys', {})).toEqual({ DataKeyCount: 1, MasterKeyArns: [ARN] });
    expect(await on(db.open({ masterKeys: `kms:${ARN}`, kms: kms.config }), name).get(keyOf(1))).toEqual(itemOf(1));
  });

  test("a push follows the model's setting", async () => {
    const engine = db.open({ masterKeys: [newKey(), `pay-key:${newKey()}`] });
    const clientWith = (encryption) => {
      const vault = defineTable('vault', { encryption });
      const schema = z.object({ id: z.string(), note: z.string() });
      const Note = vault.entity('Note', { schema, key: { pk: 'NOTE#{id}', sk: 'NOTE' }, unique: ['note'] });
      return generateClient({ vault, Note }).createDb(engine);
    };
    await clientWith(undefined).push();
    await clientWith(undefined).Note.create({ id: '1', note: MARKER });
    for (const encryption of ['aws-managed', { kmsKey: 'pay-key' }, 'aws-owned']) {
      const client = clientWith(encryption);
      if (encryption === 'aws-owned') {
        expect(await client.push()).toEqual({ steps: [], pending: [expect.stringContaining('did not decrypt')] });
        await pushWith(sessionOf(client), { accepted: await client.diff() });
      } else expect(JSON.stringify(await client.push())).toMatch(/encrypt/);
      await converted(on(engine, 'vault'));
      expect(traces(await dump(db.url)).length > 0).toBe(encryption === 'aws-owned');
      expect(JSON.stringify(await client.push())).not.toMatch(/encrypt/);
      expect(await client.Note.get({ id: '1' })).toMatchObject({ note: MARKER });
    }
  });
});
