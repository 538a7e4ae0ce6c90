import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { KeyweaveError } from '@keyweave/core/errors';

/** A PGlite release can change the PostgreSQL major version, and with it the disk format. */
export const FORMAT = { format: 1, postgres: 19 };

const LOCK = 'keyweave.lock';
const MARKER = 'keyweave.json';
/** Present from before the first file of the cluster is written until after the last is flushed. */
const UNFINISHED = 'unfinished';
const CLUSTER = 'postgres';
/** What operating systems and git leave in a folder that its owner thinks of as empty. */
const LITTER = new Set(['.DS_Store', 'Thumbs.db', 'desktop.ini', 'lost+found', '.gitkeep']);

export interface DataDirectory {
  path: string;
  /** PostgreSQL's own folder. */
  clusterPath: string;
  isNew: boolean;
  /** Call once PostgreSQL has started, and before anything is stored. */
  finishCreation(): void;
}

/** Locks the directory until this thread ends, however it ends, and makes it ready. Gives nothing if it is taken. */
export async function claimDirectory(path: string): Promise<DataDirectory | undefined> {
  // Loaded here, so that a database in memory also runs where this native module has no build.
  const { tryLock } = await import('fs-native-extensions');
  mkdirSync(path, { recursive: true, mode: 0o700 });
  refuseForeignFiles(path);
  // The operating system owns the lock, so it cannot go stale. Node closes a worker's files when the worker ends.
  const lock = openSync(join(path, LOCK), 'a+');
  if (!tryLock(lock)) return void closeSync(lock);

  const clusterPath = join(path, CLUSTER);
  const unfinishedPath = join(path, UNFINISHED);
  const markerPath = join(path, MARKER);
  if (!existsSync(unfinishedPath) && (existsSync(markerPath) || existsSync(clusterPath))) {
    checkFormat(path);
    return { path, clusterPath, isNew: false, finishCreation: () => undefined };
  }

  writeFileSync(unfinishedPath, '');
  flush(path);
  rmSync(clusterPath, { recursive: true, force: true });
  writeFileSync(join(path, '.gitignore'), '*\n');
  writeFileSync(markerPath, `${JSON.stringify(FORMAT)}\n`);
  return {
    path,
    clusterPath,
    isNew: true,
    finishCreation: () => {
      for (const name of readdirSync(clusterPath, { recursive: true, encoding: 'utf8' }))
        flush(join(clusterPath, name));
      for (const entry of [clusterPath, markerPath, path, dirname(path)]) flush(entry);
      rmSync(unfinishedPath);
      flush(path);
    },
  };
}

function refuseForeignFiles(path: string): void {
  const names = readdirSync(path).filter((name) => !LITTER.has(name));
  if (names.length === 0 || names.includes(LOCK) || (names.includes(MARKER) && names.includes(CLUSTER))) return;
  throw new KeyweaveError(
    'InvalidConfig',
    `${path} holds other files (such as ${names[0]}), and no Keyweave database. Choose an empty or new directory.`,
  );
}

function checkFormat(path: string): void {
  const refuse = (problem: string): KeyweaveError =>
    new KeyweaveError('IncompatibleDatabase', `The embedded database in ${path} ${problem} It was left as it is.`);
  let found: typeof FORMAT;
  try {
    found = { ...JSON.parse(readFileSync(join(path, MARKER), 'utf8')) };
  } catch {
    throw refuse(`has no readable ${MARKER}. Restore that file from a backup.`);
  }
  if (found.format !== FORMAT.format || found.postgres !== FORMAT.postgres) {
    throw refuse(
      `has format ${found.format} on PostgreSQL ${found.postgres}, and this Keyweave reads format ${FORMAT.format} on ` +
        `PostgreSQL ${FORMAT.postgres}. Open it with the version of Keyweave that wrote it.`,
    );
  }
  // Without this file PGlite would write a new, empty cluster over what is left.
  if (!existsSync(join(path, CLUSTER, 'PG_VERSION'))) {
    throw refuse(
      `lacks ${CLUSTER}/PG_VERSION. Restore it from a backup, or delete the whole directory to start again.`,
    );
  }
}

function flush(path: string): void {
  const descriptor = openSync(path, statSync(path).isDirectory() ? 'r' : 'r+');
  try {
    flushDescriptor(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function flushDescriptor(descriptor: number): void {
  // Windows cannot flush a folder; its file system journals them instead.
  if (process.platform === 'win32' && fstatSync(descriptor).isDirectory()) return;
  fsyncSync(descriptor);
}
