import type { Engine } from './engine.ts';

/** Every page of a listing. */
export async function allPages<Entry>(
  read: (after: string | undefined) => Promise<[entries: Entry[], last: string | undefined]>,
): Promise<Entry[]> {
  const all: Entry[] = [];
  let after: string | undefined;
  do {
    const [entries, last] = await read(after);
    all.push(...entries);
    after = last;
  } while (after);
  return all;
}

export function tableNames(engine: Pick<Engine, 'send'>): Promise<string[]> {
  return allPages(async (ExclusiveStartTableName) => {
    const page = await engine.send('ListTables', { ExclusiveStartTableName });
    return [page.TableNames, page.LastEvaluatedTableName];
  });
}
