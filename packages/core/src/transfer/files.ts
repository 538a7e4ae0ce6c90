import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, statSync } from 'node:fs';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { invalidInput, KeyweaveError } from '../errors.ts';

function checkPlace(path: string, overwrite: boolean): void {
  if (!existsSync(dirname(path))) throw invalidInput(`There is no folder ${dirname(path)}`);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw invalidInput(`${path} is not a regular file`);
  if (existing && !overwrite)
    throw new KeyweaveError('AlreadyExists', `${path} exists. Choose another name, or pass --overwrite`);
}

/** Writes a file that only its owner can read. It gets its name only once it is whole and on disk. */
export async function writeWhole(
  path: string,
  overwrite: boolean,
  write: (file: Writable) => Promise<void>,
): Promise<void> {
  checkPlace(path, overwrite);
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await write(createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }));
    checkPlace(path, overwrite);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function openToRead(path: string): Promise<FileHandle> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) throw invalidInput(`There is no file at ${path}`);
  return open(path);
}
