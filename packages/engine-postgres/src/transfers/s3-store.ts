import { hash } from 'node:crypto';
import { openS3, type S3, type S3Options } from '@keyweave/core/aws/s3';
import { type Bucket, type Encryption, type ObjectStore, type StoredObject, TransferFailure } from './object-store.ts';

function located({ name, owner }: Bucket): { Bucket: string; ExpectedBucketOwner: string | undefined } {
  return { Bucket: name, ExpectedBucketOwner: owner };
}

/** S3, or a server that speaks its protocol. */
export class S3Store implements ObjectStore {
  readonly place: string;
  readonly encrypts = true;
  readonly #options: S3Options;
  #client: Promise<S3> | undefined;

  constructor(options: S3Options) {
    this.#options = options;
    const origin = typeof options.endpoint === 'string' ? URL.parse(options.endpoint)?.origin : undefined;
    this.place = origin === undefined ? 's3' : `s3 ${origin}`;
  }

  async *list(bucket: Bucket, Prefix: string): AsyncGenerator<StoredObject> {
    let ContinuationToken: string | undefined;
    do {
      const page = await this.#ask((s3) => s3.listObjectsV2({ ...located(bucket), Prefix, ContinuationToken }));
      for (const { Key = '', Size = 0, ETag = '' } of page.Contents ?? [])
        yield { key: Key, size: Size, version: ETag };
      ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (ContinuationToken);
  }

  read(bucket: Bucket, { key, version }: StoredObject, start: number, end: number): Promise<Uint8Array> {
    return this.#ask(async (s3) => {
      const Range = `bytes=${start}-${end - 1}`;
      const { Body } = await s3.getObject({ ...located(bucket), Key: key, IfMatch: version, Range });
      const bytes = await Body?.transformToByteArray();
      if (bytes?.length !== end - start) throw new Error(`The server sent another part of ${key} than was asked for`);
      return bytes;
    });
  }

  async put(bucket: Bucket, Key: string, Body: Buffer, encryption: Encryption | undefined): Promise<string> {
    const { ETag = '' } = await this.#ask((s3) =>
      s3.putObject({
        ...located(bucket),
        Key,
        Body,
        ContentMD5: hash('md5', Body, 'base64'),
        ServerSideEncryption: encryption?.algorithm === 'KMS' ? 'aws:kms' : encryption?.algorithm,
        SSEKMSKeyId: encryption?.keyId,
      }),
    );
    return ETag.replaceAll('"', '');
  }

  async close(): Promise<void> {
    (await this.#client?.catch(() => undefined))?.destroy();
  }

  async #ask<Result>(request: (s3: S3) => Promise<Result>): Promise<Result> {
    try {
      this.#client ??= openS3(this.#options);
      return await request(await this.#client);
    } catch (error) {
      const { name, message, code, $metadata } = error as NodeJS.ErrnoException & {
        $metadata?: { httpStatusCode?: number };
      };
      const status = $metadata?.httpStatusCode;
      const refused = status !== undefined && status < 500 && status !== 408 && status !== 429;
      throw new TransferFailure(refused ? `S3${name}` : 'S3Unavailable', `S3: ${message || code}`, !refused);
    }
  }
}
