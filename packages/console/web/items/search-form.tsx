import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import type { PageRequest } from '../../src/protocol.ts';
import { indexesOf, keysOf } from '../lib/keys.ts';
import { useModelOf } from '../lib/queries.ts';
import { useAskedValues } from '../lib/use-values.ts';
import { Form } from '../ui/form.tsx';
import { asOptions, Checkbox, Segments, Select } from '../ui/inputs.tsx';
import { newTest, type TestDraft, toTest } from './test-drafts.ts';
import { Filters, KeyTests } from './test-rows.tsx';

/** A query or a scan, as it is typed and as the address holds it. */
export interface Search {
  mode: 'scan' | 'query';
  index: string;
  keys: TestDraft[];
  filters: TestDraft[];
  entity: string;
  descending: boolean;
  internal: boolean;
  limit: string;
}

function keyTests(table: TableDescription, index: string): TestDraft[] {
  return keysOf(table, index).map(({ name, type }) => newTest(name, type));
}

function partitionOf(table: TableDescription, index: string): string[] {
  return keysOf(table, index).flatMap(({ name, isSort }) => (isSort ? [] : name));
}

export function firstSearch(table: TableDescription): Search {
  const keys = keyTests(table, '');
  return { mode: 'scan', index: '', keys, filters: [], entity: '', descending: false, internal: false, limit: '25' };
}

export function toPageRequest(table: TableDescription, search: Search): PageRequest {
  const { mode, index, filters, entity, descending, internal } = search;
  const keys = mode === 'query' ? search.keys.filter(({ first }) => first !== '') : [];
  const missing = partitionOf(table, index).find((name) => !keys.some((test) => test.name === name));
  if (mode === 'query' && missing !== undefined) throw new Error(`A query needs a value for ${missing}`);
  const tests = { keys: keys.map(toTest), filters: filters.map(toTest) };
  return { table: table.TableName, index, ...tests, entity, descending, internal, limit: Number(search.limit) };
}

interface Props {
  table: TableDescription;
  asked: Search;
  onRun(search: Search): void;
}

export function SearchForm({ table, asked, onRun }: Props): VNode {
  const [search, bind, setSearch] = useAskedValues(asked);
  const entities = useModelOf(table.TableName)?.entities.map(({ name }) => name);
  const isQuery = search.mode === 'query';
  const run = (): void => {
    // What cannot be a request is refused here, beside what was typed.
    toPageRequest(table, search);
    onRun(search);
  };
  const choices = (
    <>
      {isQuery && <Checkbox label="Descending" {...bind('descending')} />}
      {entities && <Checkbox label="Show Keyweave’s own items" {...bind('internal')} />}
    </>
  );
  return (
    <Form reads submit="Run" action={run} beside={choices}>
      <div class="row">
        <Segments label="Operation" options={{ scan: 'Scan', query: 'Query' }} {...bind('mode')} />
        <Select
          label="Index"
          options={[['', 'None: the table'], ...asOptions(indexesOf(table).map(({ IndexName }) => IndexName))]}
          value={search.index}
          onChange={(index) => setSearch({ ...search, index, keys: keyTests(table, index) })}
        />
        {entities && <Select label="Entity" options={[['', 'Any'], ...asOptions(entities)]} {...bind('entity')} />}
        <Select label="Page size" options={asOptions(['25', '50', '100', '250'])} {...bind('limit')} />
      </div>
      {isQuery && <KeyTests {...bind('keys')} partition={partitionOf(table, search.index)} />}
      <Filters {...bind('filters')} />
    </Form>
  );
}
