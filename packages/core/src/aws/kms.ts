import type { KMSClient, KMSClientConfig } from '@aws-sdk/client-kms';
import { KeyweaveError } from '../errors.ts';

const TIMEOUTS = { connectionTimeout: 5000, requestTimeout: 10_000, throwOnRequestTimeout: true };
const PASSING = /Throttling|Timeout|KMSInternal|KeyUnavailable/;

/** A key that KMS has encrypted, and the ARN of the KMS key that it used. */
export interface KmsWrapping {
  readonly master: string;
  readonly wrapped: Buffer;
}

/** Wraps and unwraps keys with AWS KMS. The SDK is loaded on first use. */
export class Kms {
  readonly #config: KMSClientConfig;

  /** `config` is for the SDK's `KMSClient`. */
  constructor(config: object = {}) {
    this.#config = config;
  }

  wrap(KeyId: string, key: Buffer, EncryptionContext: Record<string, string>): Promise<KmsWrapping> {
    return this.#call(KeyId, async (client, { EncryptCommand }) => {
      const reply = await client.send(new EncryptCommand({ KeyId, Plaintext: key, EncryptionContext }));
      return { master: reply.KeyId as string, wrapped: Buffer.from(reply.CiphertextBlob as Uint8Array) };
    });
  }

  unwrap({ master, wrapped }: KmsWrapping, EncryptionContext: Record<string, string>): Promise<Buffer> {
    return this.#call(master, async (client, { DecryptCommand }) => {
      const reply = await client.send(
        new DecryptCommand({ KeyId: master, CiphertextBlob: wrapped, EncryptionContext }),
      );
      return Buffer.from(reply.Plaintext as Uint8Array);
    });
  }

  async #call<Result>(
    keyId: string,
    send: (client: KMSClient, sdk: typeof import('@aws-sdk/client-kms')) => Promise<Result>,
  ): Promise<Result> {
    const sdk = await import('@aws-sdk/client-kms');
    // A key can be used only in its own Region, which its ARN names.
    const region = keyId.startsWith('arn:') ? keyId.split(':')[3] : undefined;
    const client = new sdk.KMSClient({ requestHandler: TIMEOUTS, ...this.#config, ...(region && { region }) });
    try {
      return await send(client, sdk);
    } catch (error) {
      const { name, message, code, $fault } = error as Error & { code?: string; $fault?: string };
      const passing = $fault === 'server' || PASSING.test(name) || ($fault === undefined && code !== undefined);
      throw new KeyweaveError(
        passing ? 'Unavailable' : 'DecryptionFailed',
        `AWS KMS could not use the key ${keyId}: ${name}: ${message}`,
      );
    } finally {
      client.destroy();
    }
  }
}
