import { lstatSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { KeyweaveError } from '@keyweave/core/errors';

/** Called before any work too, so that a table is not read for nothing. */
export function refuseExisting(file: string): void {
  if (!lstatSync(file, { throwIfNoEntry: false })) return;
  const name = relative(process.cwd(), file);
  throw new KeyweaveError('AlreadyExists', `${name} exists, and is left alone. Name a new file with --out`);
}

export async function writeModel(file: string, source: string): Promise<void> {
  refuseExisting(file);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, source, { flag: 'wx' });
}
