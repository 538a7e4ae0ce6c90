import { invalidInput } from '../../errors.ts';
import { chooseFormat } from '../choose-format.ts';
import { openToRead } from '../files.ts';
import { readRows } from '../formats/index.ts';
import { openSession, type Store } from '../target.ts';
import { type ImportOptions, type ImportResult, importItems } from './import-items.ts';

/** How many rows a file has for each table. Nothing, if it is not of a kind that names tables. */
async function tablesIn(file: string, { format, encoding }: ImportOptions): Promise<Map<string, number> | undefined> {
  if (chooseFormat(file, format) !== 'json') return undefined;
  const counts = new Map<string, number>();
  for await (const row of readRows((await openToRead(file)).createReadStream(), { format: 'json', encoding })) {
    if ('problem' in row) continue;
    if (row.table === undefined) return undefined;
    counts.set(row.table, (counts.get(row.table) ?? 0) + 1);
  }
  return counts;
}

/** Like `importItems`, but a file of several tables, such as a NoSQL Workbench model, loads each into its namesake. */
export async function importTables(store: Store, file: string, options: ImportOptions = {}): Promise<ImportResult[]> {
  const { tables, entities } = openSession(store, options.signal).shared;
  const counts = tables.length > 1 && options.from === undefined ? await tablesIn(file, options) : undefined;
  const names = [...(counts?.keys() ?? [])];
  const named = options.table ?? entities.get(options.entity ?? '')?.table.name;
  if (!counts || (names.length < 2 && (named ?? options.entity) !== undefined))
    return [await importItems(store, file, options)];
  const pairs = tables
    .map(({ name, plan }) => ({ table: name, from: plan.definition.TableName }))
    .filter(({ table, from }) => (named === undefined ? names.includes(from) || names.length === 0 : table === named));
  const unknown = names.find((name) => !pairs.some(({ from }) => from === name));
  if (unknown !== undefined && (named === undefined || !pairs.some(({ from }) => names.includes(from))))
    throw invalidInput(`The file has rows for "${unknown}", which is no table of the model. Pass --from and --table`);
  const results: ImportResult[] = [];
  for (const pair of pairs) {
    const result = await importItems(store, file, { ...options, ...pair });
    // The rows that this table passed over go into another.
    for (const [name, count] of counts) if (named === undefined && name !== pair.from) result.skipped -= count;
    results.push(result);
  }
  return results;
}
