import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Secret } from '../../client/encryption.ts';
import { invalidInput } from '../../errors.ts';
import { writeWhole } from '../files.ts';
import { scanPages } from '../scan-pages.ts';
import { findTarget, isEncrypted, type Store, type TargetOptions } from '../target.ts';
import { writeContainer } from './container.ts';
import { type Part, readManifest } from './manifest.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';

export interface BackupOptions extends Omit<TargetOptions, 'entity'> {
  /** Encrypts the file. It is a random secret of 16 characters or more, not a password. */
  key?: Secret | undefined;
  /** Allows a readable backup of an encrypted table. */
  unencrypted?: boolean | undefined;
  /** `false` scans the live table, where the store would otherwise first copy it as it is at one moment. */
  snapshot?: boolean | undefined;
  /** Replaces a file that exists. */
  overwrite?: boolean | undefined;
  onProgress?: ((items: number) => void) | undefined;
}

export interface BackupInfo {
  /** The table that was backed up. */
  table: string;
  /** Keyweave's own items count too. */
  items: number;
  startedAt: string;
  finishedAt: string;
  encrypted: boolean;
  /** Whether the items are as the table was at one moment. Otherwise each is as it was at some time in between. */
  snapshot: boolean;
}

/** Writes a table's definition, settings and items to one checksummed file, which restores on any engine. */
export async function backupTable(store: Store, path: string, options: BackupOptions = {}): Promise<BackupInfo> {
  const { key } = options;
  const { session, live } = await findTarget(store, options);
  if (isEncrypted(live) && key === undefined && !options.unencrypted) {
    throw invalidInput(
      `"${live.TableName}" is encrypted, so its backup needs a key. Give one with --key-file or in KEYWEAVE_BACKUP_KEY, or pass --unencrypted`,
    );
  }
  let manifest = await readManifest(session, live);
  const summary = { items: 0, finishedAt: '', snapshot: false };
  let snapshot: Snapshot | undefined;
  async function* parts(): AsyncGenerator<Part> {
    // Only now, so that no copy is made for a file that is refused.
    if (options.snapshot !== false) snapshot = await takeSnapshot(session, live.TableName);
    if (snapshot) manifest = { ...manifest, startedAt: snapshot.takenAt };
    yield { manifest };
    for await (const page of snapshot?.pages() ?? scanPages(session, live.TableName)) {
      yield { page };
      summary.items += page.length;
      options.onProgress?.(summary.items);
    }
    Object.assign(summary, { finishedAt: new Date().toISOString(), snapshot: snapshot !== undefined });
    yield { summary };
  }
  await writeWhole(path, options.overwrite === true, (file) =>
    pipeline(Readable.from(writeContainer(parts(), key), { objectMode: false }), file),
  ).finally(() => snapshot?.release());
  return { table: live.TableName, startedAt: manifest.startedAt, encrypted: key !== undefined, ...summary };
}
