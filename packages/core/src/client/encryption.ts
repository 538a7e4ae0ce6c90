import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from 'node:crypto';
import { type AttributeValue, getOwn, type Item } from '../engine/attribute-value.ts';
import { KeyweaveError } from '../errors.ts';
import { canonicalNumber } from '../values/number.ts';

const MIN_SECRET_LENGTH = 16;
const KEY_ID_BYTES = 4;
const SALT_BYTES = 16;
const TAG_BYTES = 16;
const FORMAT = 1;
const HEADER_BYTES = 1 + KEY_ID_BYTES + SALT_BYTES;

export type Secret = string | Uint8Array;

/**
 * AES-256-GCM under a list of secrets: the first seals, and any opens. A sealed value is a format byte, the secret's
 * id, a random salt, the ciphertext and its tag. Each has a key of its own, so no number of writes wears a secret out.
 */
export class Keyring {
  readonly #secrets: { id: Buffer; secret: Secret }[];

  constructor(
    readonly option: string,
    secrets: Secret | readonly Secret[],
  ) {
    const list: readonly Secret[] = Array.isArray(secrets) ? secrets : [secrets];
    if (list.length === 0 || !list.every((secret) => secret?.length >= MIN_SECRET_LENGTH)) {
      throw new KeyweaveError(
        'InvalidConfig',
        `${option} needs random secrets of ${MIN_SECRET_LENGTH} characters or more`,
      );
    }
    this.#secrets = list.map((secret) => ({
      id: createHash('sha256').update(option).update(secret).digest().subarray(0, KEY_ID_BYTES),
      secret,
    }));
  }

  /** `context` is not stored, but opening needs the same again. */
  seal(text: string | Buffer, context: string): Buffer {
    const { id, secret } = this.#secrets[0] as { id: Buffer; secret: Secret };
    const header = Buffer.concat([Buffer.of(FORMAT), id, randomBytes(SALT_BYTES)]);
    const cipher = createCipheriv('aes-256-gcm', ...this.#keyAndNonce(secret, header)).setAAD(Buffer.from(context));
    return Buffer.concat([header, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  }

  /** Gives nothing for an unknown secret, another context or a changed byte. */
  open(sealed: Buffer, context: string): string | undefined {
    return this.openBytes(sealed, context)?.toString();
  }

  openBytes(sealed: Buffer, context: string): Buffer | undefined {
    const secret = this.#secrets.find(({ id }) => id.equals(sealed.subarray(1, 1 + KEY_ID_BYTES)))?.secret;
    if (secret === undefined || sealed[0] !== FORMAT || sealed.length < HEADER_BYTES + TAG_BYTES) return undefined;
    const decipher = createDecipheriv('aes-256-gcm', ...this.#keyAndNonce(secret, sealed.subarray(0, HEADER_BYTES)))
      .setAAD(Buffer.from(context))
      .setAuthTag(sealed.subarray(-TAG_BYTES));
    try {
      return Buffer.concat([decipher.update(sealed.subarray(HEADER_BYTES, -TAG_BYTES)), decipher.final()]);
    } catch {
      return undefined;
    }
  }

  /** Names the secret that seals. Every sealed value shows as much. */
  get currentId(): string | undefined {
    return this.#secrets[0]?.id.toString('hex');
  }

  isCurrent(sealed: Buffer): boolean {
    return this.#secrets[0]?.id.equals(sealed.subarray(1, 1 + KEY_ID_BYTES)) === true;
  }

  #keyAndNonce(secret: Secret, header: Buffer): [Buffer, Buffer] {
    const material = Buffer.from(hkdfSync('sha256', secret, header, this.option, 44));
    return [material.subarray(0, 32), material.subarray(32)];
  }
}

/** Encrypts an entity's fields, each tied to its item's key and its attribute, so that it cannot be moved to another. */
export class FieldCipher {
  constructor(
    readonly entity: string,
    /** The attribute of each encrypted field. */
    readonly attributes: ReadonlyMap<string, string>,
    readonly keyAttributes: readonly string[],
    readonly keyring: Keyring | undefined,
  ) {}

  seal(key: Item, attribute: string, value: AttributeValue): AttributeValue {
    return { B: this.#keys().seal(JSON.stringify(value), this.#context(key, attribute)).toString('base64') };
  }

  sealItem(item: Item): void {
    for (const attribute of this.attributes.values()) {
      const value = getOwn(item, attribute);
      if (value) item[attribute] = this.seal(item, attribute, value);
    }
  }

  openItem(item: Item, fields?: readonly string[]): Item {
    const opened = { ...item };
    for (const [field, attribute] of this.attributes) {
      const sealed = getOwn(item, attribute);
      if (!sealed || fields?.includes(field) === false) continue;
      const text = this.#keys().open(Buffer.from(sealed.B ?? '', 'base64'), this.#context(item, attribute));
      if (text === undefined) {
        const message = `${this.entity}.${field} was not encrypted for this item with any of the encryptionKeys`;
        throw new KeyweaveError('DecryptionFailed', message, { entity: this.entity, fields: [field] });
      }
      opened[attribute] = JSON.parse(text);
    }
    return opened;
  }

  #keys(): Keyring {
    if (this.keyring) return this.keyring;
    throw new KeyweaveError('InvalidConfig', `${this.entity} has encrypted fields: pass encryptionKeys to createDb`);
  }

  #context(key: Item, attribute: string): string {
    const parts = this.keyAttributes.map((name) => key[name] as AttributeValue);
    return JSON.stringify([attribute, ...parts.map(({ S, N, B }) => S ?? B ?? canonicalNumber(N as string))]);
  }
}
