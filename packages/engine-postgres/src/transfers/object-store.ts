import type { Context } from '../context.ts';
import { invalid } from '../validation/invalid.ts';

/** As many as DynamoDB takes in one import. */
export const MAX_OBJECTS = 50_000;

export interface Bucket {
  readonly name: string;
  /** The account that must own it. */
  readonly owner?: string | undefined;
}

export interface StoredObject {
  readonly key: string;
  readonly size: number;
  /** Changes when the content does. */
  readonly version: string;
}

export interface Encryption {
  readonly algorithm: 'AES256' | 'KMS';
  readonly keyId?: string | undefined;
}

/** Where imports read and exports write. Nothing stays open between two calls, so a script can always exit. */
export interface ObjectStore {
  /** The same in every process that reaches the same files. */
  readonly place: string;
  /** Whether `put` can encrypt. */
  readonly encrypts: boolean;
  list(bucket: Bucket, prefix: string): AsyncIterable<StoredObject>;
  /** The bytes from `start` up to but excluding `end`. It fails if the object has changed since it was listed. */
  read(bucket: Bucket, object: StoredObject, start: number, end: number): Promise<Uint8Array>;
  /** Writes the whole object or nothing, and returns its ETag. */
  put(bucket: Bucket, key: string, body: Buffer, encryption: Encryption | undefined): Promise<string>;
  close(): Promise<void>;
}

/** Why an import or export cannot go on. It becomes the job's `FailureCode` and `FailureMessage`. */
export class TransferFailure extends Error {
  readonly code: string;
  /** Whether another attempt may succeed. */
  readonly passing: boolean;

  constructor(code: string, message: string, passing = false) {
    super(message);
    this.code = code;
    this.passing = passing;
  }
}

export function objectChanged(key: string): TransferFailure {
  return new TransferFailure('S3PreconditionFailed', `${key} changed during the import`);
}

export function requireObjectStore({ objectStore }: Context): ObjectStore {
  if (objectStore) return objectStore;
  throw invalid(
    'This engine has no place for imports and exports. Give postgres() the option transfers: { directory } or ' +
      'transfers: { s3 }, or start keyweave serve with --transfer-dir or --transfer-s3',
  );
}
