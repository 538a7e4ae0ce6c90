import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { useSearch } from 'wouter-preact/use-browser-location';
import { keysOf } from '../lib/keys.ts';
import { lastSearches, useQuestion } from '../lib/paths.ts';
import { useModelOf } from '../lib/queries.ts';
import { ItemGrid } from './item-grid.tsx';
import { PagedItems } from './paged-items.tsx';
import { firstSearch, type Search, SearchForm, toPageRequest } from './search-form.tsx';

export function ItemsTab({ table }: { table: TableDescription }): VNode {
  const [asked = firstSearch(table), ask] = useQuestion<Search>('page');
  const search = useSearch();
  useLayoutEffect(() => void lastSearches.set(table.TableName, search), [search]);
  const fields = useModelOf(table.TableName)?.entities.flatMap((entity) => entity.fields) ?? [];
  const keys = [...keysOf(table, asked.index), ...keysOf(table)];
  const leading = [...keys.map(({ name }) => name), ...fields.map(({ attribute }) => attribute)];
  return (
    <>
      <section class="card" aria-label="Search">
        <SearchForm table={table} asked={asked} onRun={ask} />
      </section>
      <PagedItems request={toPageRequest(table, asked)}>
        {(rows) => <ItemGrid table={table.TableName} rows={rows} leading={leading} />}
      </PagedItems>
    </>
  );
}
