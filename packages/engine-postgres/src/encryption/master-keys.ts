import { createHmac, randomBytes } from 'node:crypto';
import { Kms } from '@keyweave/core/aws/kms';
import { Keyring } from '@keyweave/core/client/encryption';
import { KeyweaveError } from '@keyweave/core/errors';
import type { KeyRecord } from '../storage/key-store.ts';
import { invalid } from '../validation/invalid.ts';
import { KEY_BYTES } from './data-key.ts';
import { type EncryptionOptions, FILE_VARIABLE, KEYS_VARIABLE, type ListedKey, readKeyList } from './key-list.ts';

const HOW_TO_GIVE = `${KEYS_VARIABLE}, the file in ${FILE_VARIABLE} or the option "masterKeys"`;
/** Clients expect an ARN, even of a key that is not in KMS. */
const LOCAL_ARN = 'arn:aws:kms:local:000000000000:key/';

/** The keys that wrap data keys. They stay in this process, or in KMS. */
export class MasterKeys {
  readonly #keys: readonly ListedKey[];
  readonly #kms: Kms;
  readonly #standsIn: boolean;

  /** Data that is `temporary` goes with the process. If no key is given for it, a random one stands in for every name. */
  constructor(options: EncryptionOptions = {}, temporary = false) {
    const keys = readKeyList(options);
    this.#standsIn = temporary && keys.length === 0;
    this.#keys = this.#standsIn ? [{ name: undefined, secret: randomBytes(KEY_BYTES) }] : keys;
    this.#kms = new Kms(options.kms);
  }

  has(name: string): boolean {
    return this.#standsIn || this.#keys.some((key) => key.name === name);
  }

  /** Wraps with the first key that has the name, or without one with the first of all. */
  async wrap(id: number, dataKey: Buffer, requested: string | undefined): Promise<KeyRecord> {
    const { name, secret } = this.#choose(requested);
    const wrapping = secret
      ? { master: localArn(secret), wrapped: keyring(secret).seal(dataKey, `${id}`) }
      : await this.#kms.wrap(name as string, dataKey, kmsContext(id));
    return { id, requested, ...wrapping };
  }

  async unwrap(record: KeyRecord): Promise<Buffer> {
    const { id, master, wrapped } = record;
    // KMS is called only by an engine that was told to use it.
    if (!master.startsWith(LOCAL_ARN) && this.#keys.some((key) => !key.secret))
      return this.#kms.unwrap(record, kmsContext(id));
    const secret = this.#keys.find((key) => key.secret && localArn(key.secret) === master)?.secret;
    const dataKey = secret && keyring(secret).openBytes(wrapped, `${id}`);
    if (dataKey) return dataKey;
    if (secret) throw new KeyweaveError('DecryptionFailed', `The data key ${id} has been damaged in the database.`);
    const known = this.#keys.map((key) => (key.secret ? localArn(key.secret) : key.name)).join(', ') || 'none';
    throw new KeyweaveError(
      'DecryptionFailed',
      `The data is encrypted under the master key ${master}, which this engine lacks. Its keys: ${known}. ` +
        `Add that key to ${HOW_TO_GIVE}.`,
    );
  }

  #choose(requested: string | undefined): ListedKey {
    const key = this.#keys.find(({ name }) => this.#standsIn || requested === undefined || name === requested);
    if (key) return key;
    if (requested === undefined)
      throw invalid(`Encryption needs a master key, and this engine has none. Put one in ${HOW_TO_GIVE}`);
    throw invalid(
      `This engine has no master key of the name in KMSMasterKeyId. Add "kms:<name>", or "<name>:<key>" for a key of your own, to ${HOW_TO_GIVE}`,
    );
  }
}

/** How DescribeTable names the master key of a data key. */
export function masterArn({ master, requested }: KeyRecord): string {
  if (requested === undefined || !master.startsWith(LOCAL_ARN)) return master;
  return requested.startsWith('arn:') ? requested : LOCAL_ARN + requested;
}

function localArn(secret: Buffer): string {
  return LOCAL_ARN + createHmac('sha256', secret).update('fingerprint').digest('hex').slice(0, 16);
}

function keyring(secret: Buffer): Keyring {
  return new Keyring('masterKeys', secret);
}

function kmsContext(id: number): Record<string, string> {
  return { 'keyweave:data-key': `${id}` };
}
