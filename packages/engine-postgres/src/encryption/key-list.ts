// Reads the list of master keys. No message shows an entry, since it may be a secret.
import { readFileSync } from 'node:fs';
import { KeyweaveError } from '@keyweave/core/errors';

export const KEYS_VARIABLE = 'KEYWEAVE_MASTER_KEYS';
export const FILE_VARIABLE = 'KEYWEAVE_MASTER_KEY_FILE';

export interface EncryptionOptions {
  /**
   * The keys of encrypted tables: a list, its text, or a file that holds it. The first is the default. An entry is 32
   * random bytes in base64 or hex, `<name>:` and such a key, or `kms:` and the id, ARN or alias of an AWS KMS key.
   * Without this option they come from `KEYWEAVE_MASTER_KEYS` or the file in `KEYWEAVE_MASTER_KEY_FILE`.
   */
  masterKeys?: string | readonly string[] | { file: string } | undefined;
  /** Settings for the AWS SDK's `KMSClient`, such as `region` and `credentials`. */
  kms?: object | undefined;
}

export const ENCRYPTION_OPTIONS = ['masterKeys', 'kms'];

/** One without a `secret` is in KMS, which knows it by its `name`. */
export interface ListedKey {
  readonly name: string | undefined;
  readonly secret: Buffer | undefined;
}

export function readKeyList(options: EncryptionOptions): ListedKey[] {
  if ('masterKeys' in options) {
    const { masterKeys: given } = options;
    if (typeof given === 'object' && given !== null && 'file' in given) return readKeyFile(given.file);
    const texts: unknown[] = [given].flat();
    if (texts.every((text) => typeof text === 'string')) return parseKeys(texts.join('\n'), 'The option "masterKeys"');
    throw misconfigured('The option "masterKeys" takes text, a list of texts or { file }. Is its variable set?');
  }
  const { [KEYS_VARIABLE]: keys, [FILE_VARIABLE]: file } = process.env;
  if (keys && file) throw misconfigured(`Set ${KEYS_VARIABLE} or ${FILE_VARIABLE}, not both.`);
  return keys ? parseKeys(keys, KEYS_VARIABLE) : file ? readKeyFile(file) : [];
}

function readKeyFile(path: string): ListedKey[] {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    // The path is left out too: it may be a key that was put in the wrong place.
    throw misconfigured(`The file of master keys cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  return parseKeys(text, 'The file of master keys');
}

function parseKeys(text: string, source: string): ListedKey[] {
  const entries = text.replace(/#.*/g, '').match(/[^\s,]+/g) ?? [];
  if (entries.length === 0) throw misconfigured(`${source} holds no key.`);
  return entries.map((entry, position) => {
    if (/^kms:./.test(entry)) return { name: entry.slice('kms:'.length), secret: undefined };
    const colon = entry.lastIndexOf(':');
    const key = entry.slice(colon + 1);
    const encoding = /^[0-9a-f]{64}$/i.test(key) ? 'hex' : /^[\w+/-]{43}=?$/.test(key) ? 'base64' : undefined;
    if (encoding) return { name: colon > 0 ? entry.slice(0, colon) : undefined, secret: Buffer.from(key, encoding) };
    throw misconfigured(
      `${source} has an entry, number ${position + 1}, that is neither 32 bytes in base64 or hex nor kms:<key id>. ` +
        '"openssl rand -base64 32" makes a key.',
    );
  });
}

function misconfigured(message: string): KeyweaveError {
  return new KeyweaveError('InvalidConfig', message);
}
