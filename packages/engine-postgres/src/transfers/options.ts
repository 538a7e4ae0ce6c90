import type { S3Options } from '@keyweave/core/aws/s3';
import { KeyweaveError } from '@keyweave/core/errors';
import { DirectoryStore } from './directory-store.ts';
import type { ObjectStore } from './object-store.ts';
import { S3Store } from './s3-store.ts';

export interface TransferOptions {
  /**
   * Where ImportTable reads and ExportTableToPointInTime writes: a directory whose folders are the buckets, or S3, with the
   * options of the SDK's `S3Client`. Without it both are refused, since any caller would act with this process's rights.
   */
  transfers?: { directory: string; s3?: never } | { s3: S3Options; directory?: never } | undefined;
}

export function readTransfers({ transfers }: TransferOptions): ObjectStore | undefined {
  if (transfers === undefined) return undefined;
  const { directory, s3, ...others } = transfers ?? {};
  if (Object.keys(others).length === 0) {
    if (s3 === undefined && typeof directory === 'string' && directory.trim() !== '')
      return new DirectoryStore(directory);
    if (directory === undefined && typeof s3 === 'object' && s3 !== null) return new S3Store(s3);
  }
  throw new KeyweaveError(
    'InvalidConfig',
    'The option "transfers" must be either { directory: "path" } or { s3: { … } }.',
  );
}
