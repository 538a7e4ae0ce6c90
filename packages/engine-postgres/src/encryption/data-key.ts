// Sealed text is `!<data key>.<salt>.<nonce, ciphertext and tag>`. This is part of the database's format: see docs/encryption.md.
import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { KeyweaveError } from '@keyweave/core/errors';

/** No other stored text starts with this. */
export const SEAL_MARK = '!';
export const KEY_BYTES = 32;

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const SALT_BYTES = 9;
const SALT_LENGTH = 12;
/** Random nonces are safe for 2^32 texts under one key. A new salt gives a new key long before that. */
const SEALS_PER_SALT = 2 ** 26;
const MOST_SUBKEYS = 4096;
/** Asking for random bytes costs as much as encrypting a small item, however few they are. */
const NONCES_PER_DRAW = 64;

export function isSealed(text: string): boolean {
  return text.startsWith(SEAL_MARK);
}

/** The id of the data key that sealed the text, if one did. */
export function dataKeyOf(text: string): number | undefined {
  return isSealed(text) ? Number(text.slice(1, text.indexOf('.'))) : undefined;
}

/** AES-256-GCM. Each process seals under a subkey of its own, so no number of writes wears a data key out. */
export class DataKey {
  readonly #secret: Buffer;
  readonly #subkeys = new Map<string, KeyObject>();
  #header = '';
  #sealsLeft = 0;
  #nonces: Buffer = Buffer.alloc(0);

  constructor(
    readonly id: number,
    secret: Buffer,
  ) {
    this.#secret = secret;
  }

  seal(text: string): string {
    if (this.#sealsLeft-- === 0) {
      this.#header = `${SEAL_MARK}${this.id}.${randomBytes(SALT_BYTES).toString('base64')}.`;
      this.#sealsLeft = SEALS_PER_SALT;
    }
    const nonce = this.#nextNonce();
    const cipher = createCipheriv('aes-256-gcm', this.#subkey(this.#header), nonce);
    const sealed = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    return this.#header + sealed.toString('base64');
  }

  open(text: string): string {
    const start = text.indexOf('.') + SALT_LENGTH + 2;
    const sealed = Buffer.from(text.slice(start), 'base64');
    try {
      const decipher = createDecipheriv(
        'aes-256-gcm',
        this.#subkey(text.slice(0, start)),
        sealed.subarray(0, NONCE_BYTES),
        { authTagLength: TAG_BYTES },
      ).setAuthTag(sealed.subarray(-TAG_BYTES));
      const opened = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
      decipher.final();
      return opened.toString();
    } catch {
      throw new KeyweaveError('DecryptionFailed', 'An encrypted row has been damaged or altered in the database.');
    }
  }

  /** Unused nonces go at the end of the turn, so that a process restored twice from one snapshot repeats none. */
  #nextNonce(): Buffer {
    if (this.#nonces.length === 0) {
      this.#nonces = randomBytes(NONCES_PER_DRAW * NONCE_BYTES);
      queueMicrotask(() => {
        this.#nonces = Buffer.alloc(0);
      });
    }
    const nonce = this.#nonces.subarray(0, NONCE_BYTES);
    this.#nonces = this.#nonces.subarray(NONCE_BYTES);
    return nonce;
  }

  #subkey(header: string): KeyObject {
    let subkey = this.#subkeys.get(header);
    if (subkey === undefined) {
      if (this.#subkeys.size === MOST_SUBKEYS) this.#subkeys.clear();
      subkey = createSecretKey(createHmac('sha256', this.#secret).update(header).digest());
      // A slice would keep the whole page that it was cut from in memory.
      this.#subkeys.set(Buffer.from(header).toString(), subkey);
    }
    return subkey;
  }
}
