import { transformSync } from '@swc/core';
import type { Engine, Item } from 'keyweave';
import * as keyweave from 'keyweave';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';

/** Runs a pulled model's source, and gives its client. */
// biome-ignore lint/suspicious/noExplicitAny: the client's types exist only in its generated source
export function clientOf(source: string, engine: Engine): any {
  const { code } = transformSync(source, {
    jsc: { target: 'es2023', parser: { syntax: 'typescript' } },
    module: { type: 'commonjs', noInterop: true },
  });
  const exports = {};
  new Function('exports', 'require', code)(exports, (name: string) => (name === 'zod' ? z : keyweave));
  return generateClient({ ...exports }).createDb(engine);
}

/** A table's items without Keyweave's own, in a fixed order. */
export async function storedItems(engine: Engine, TableName: string, keys: readonly string[]): Promise<Item[]> {
  const { Items = [] } = await engine.send('Scan', { TableName });
  const id = (item: Item): string => JSON.stringify(keys.map((name) => item[name]));
  return Items.filter((item) => !item._layout).sort((a, b) => (id(a) < id(b) ? -1 : 1));
}
