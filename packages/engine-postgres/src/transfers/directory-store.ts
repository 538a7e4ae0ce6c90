import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { lstat, mkdir, open, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writeWhole } from '@keyweave/core/transfer/files';
import { type Bucket, type ObjectStore, objectChanged, type StoredObject, TransferFailure } from './object-store.ts';

/** A name that would mean another folder, here or on Windows. */
const UNSAFE_NAME = /^\.{0,2}$|[\\\0]/;

function versionOf({ size, mtimeMs }: Stats): string {
  return `${size}/${mtimeMs}`;
}

/** The system's own message holds the whole path, which is not the caller's business. */
function explain(error: unknown, what: string): never {
  if (error instanceof TransferFailure) throw error;
  const { code } = error as NodeJS.ErrnoException;
  throw new TransferFailure(code === 'ENOENT' ? 'S3NoSuchKey' : 'S3AccessDenied', `Cannot ${what} (${code})`);
}

/** A bucket is a folder of one directory, and a key a path in it. No path passes through `..` or a symbolic link. */
export class DirectoryStore implements ObjectStore {
  readonly place: string;
  readonly encrypts = false;
  readonly #root: string;

  constructor(directory: string) {
    this.#root = resolve(directory);
    this.place = `directory ${this.#root}`;
  }

  async *list({ name }: Bucket, prefix: string): AsyncGenerator<StoredObject> {
    try {
      const folder = await this.#folder([name], false).catch((error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT' ? new TransferFailure('S3NoSuchBucket', `There is no folder ${name}`) : error;
      });
      yield* this.#walk(folder, '', prefix);
    } catch (error) {
      explain(error, `list ${name}/${prefix}`);
    }
  }

  async read({ name }: Bucket, { key, version }: StoredObject, start: number, end: number): Promise<Uint8Array> {
    try {
      const file = await open(await this.#file(name, key, false));
      try {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
        if (bytesRead < buffer.length || versionOf(await file.stat()) !== version) throw objectChanged(key);
        return buffer;
      } finally {
        await file.close();
      }
    } catch (error) {
      explain(error, `read ${name}/${key}`);
    }
  }

  async put({ name }: Bucket, key: string, body: Buffer): Promise<string> {
    try {
      await writeWhole(await this.#file(name, key, true), true, (file) => pipeline([body], file));
      return hash('md5', body);
    } catch (error) {
      explain(error, `write ${name}/${key}`);
    }
  }

  async close(): Promise<void> {}

  async *#walk(folder: string, base: string, prefix: string): AsyncGenerator<StoredObject> {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const [key, path] = [base + entry.name, join(folder, entry.name)];
      if (entry.isDirectory() && (key.startsWith(prefix) || prefix.startsWith(`${key}/`))) {
        yield* this.#walk(path, `${key}/`, prefix);
      } else if (entry.isFile() && key.startsWith(prefix)) {
        const stats = await lstat(path);
        yield { key, size: stats.size, version: versionOf(stats) };
      }
    }
  }

  async #file(bucket: string, key: string, create: boolean): Promise<string> {
    const names = [bucket, ...key.split('/')];
    if (names.some((name) => UNSAFE_NAME.test(name))) {
      throw new TransferFailure('S3AccessDenied', `${bucket}/${key} is not a path inside the transfer directory`);
    }
    return join(await this.#folder(names.slice(0, -1), create), names.at(-1) as string);
  }

  async #folder(names: readonly string[], create: boolean): Promise<string> {
    let path = this.#root;
    for (const name of names) {
      path = join(path, name);
      if (create) await mkdir(path, { recursive: true, mode: 0o700 });
      if (!(await lstat(path)).isDirectory()) {
        throw new TransferFailure('S3AccessDenied', `${name} is a file or a link, and not a folder`);
      }
    }
    return path;
  }
}
