import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isReserved } from '@keyweave/core/keys/reserved';
import { on } from '../engine-postgres/fixtures.ts';

/** A folder for the enclosing suite. It gives the path of a name, after writing the content if there is any. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'keyweave-transfer-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name, content = undefined) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}

/** Every stored item, by its key. */
export async function contents(engine, name, { own = true } = {}) {
  const items = (await on(engine, name).all('Scan')).filter((item) => own || !isReserved(item.pk));
  return Object.fromEntries(items.map((item) => [JSON.stringify([item.pk, item.sk]), item]));
}
