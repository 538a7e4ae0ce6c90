import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { keysOf } from '../lib/keys.ts';
import { useSearchValue } from '../lib/paths.ts';
import { queryClient, useModelOf } from '../lib/queries.ts';
import { ItemGrid } from './item-grid.tsx';
import { PagedItems } from './paged-items.tsx';
import { firstSearch, type Search, SearchForm, toPageRequest } from './search-form.tsx';

export function ItemsTab({ table }: { table: TableDescription }): VNode {
  const [asked = firstSearch(table), ask] = useSearchValue<Search>('q');
  const fields = useModelOf(table.TableName)?.entities.flatMap((entity) => entity.fields) ?? [];
  const keys = [...keysOf(table, asked.index), ...keysOf(table)];
  const leading = [...keys.map(({ name }) => name), ...fields.map(({ attribute }) => attribute)];
  const run = (search: Search): void => {
    if (JSON.stringify(search) !== JSON.stringify(asked)) ask(search);
    else void queryClient.invalidateQueries({ queryKey: ['page'] });
  };
  return (
    <>
      <section class="card" aria-label="Search">
        <SearchForm table={table} asked={asked} onRun={run} />
      </section>
      <PagedItems request={toPageRequest(table, asked)}>
        {(rows) => <ItemGrid table={table.TableName} rows={rows} leading={leading} />}
      </PagedItems>
    </>
  );
}
