import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { PGlite } from '@electric-sql/pglite';
import { FORMAT } from './directory.ts';

/**
 * A tar archive of a new, empty cluster. initdb takes seconds and unpacking its result a fraction of one, so the archive
 * is kept in the `node_modules/.cache` beside PGlite, which is as trusted as the code itself.
 */
export async function emptyCluster(): Promise<Blob> {
  const packagePath = join(createRequire(import.meta.url).resolve('@electric-sql/pglite'), '../..');
  const { version } = JSON.parse(readFileSync(join(packagePath, 'package.json'), 'utf8'));
  const cachePath = join(packagePath, '../../.cache/keyweave', `cluster-${FORMAT.format}-pglite-${version}.tar.gz`);
  try {
    return new Blob([gunzipSync(readFileSync(cachePath), { chunkSize: 2 ** 20 })]);
  } catch {
    // It is missing, or fails gzip's checksum.
    const archive = await initialize();
    keep(cachePath, await archive.arrayBuffer());
    return archive;
  }
}

async function initialize(): Promise<Blob> {
  const backend = await PGlite.create({ initDbStartParams: ['--no-sync'] });
  // They are two thirds of the files, and only CREATE DATABASE needs them.
  for (const template of ['template0', 'template1']) {
    await backend.exec(`ALTER DATABASE ${template} IS_TEMPLATE false`);
    await backend.exec(`DROP DATABASE ${template}`);
  }
  const archive = await backend.dumpDataDir('none');
  await backend.close();
  return archive;
}

function keep(path: string, archive: ArrayBuffer): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, gzipSync(archive, { level: 1 }));
    renameSync(draft, path);
  } catch {
    // A read-only installation runs initdb for each new database.
  }
}
