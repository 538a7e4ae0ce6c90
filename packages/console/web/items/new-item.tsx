import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useLocation } from 'wouter-preact';
import type { OpenItem } from '../../src/protocol.ts';
import { call } from '../lib/api.ts';
import { itemPath, useSearchValue } from '../lib/paths.ts';
import { useModelOf } from '../lib/queries.ts';
import { Loaded } from '../ui/feedback.tsx';
import { asOptions, Select } from '../ui/inputs.tsx';
import { Card } from '../ui/layout.tsx';
import { toast } from '../ui/toasts.tsx';
import { ItemEditor } from './item-editor.tsx';
import { Withheld } from './stored-item.tsx';

function Creator({ table, source }: { table: TableDescription; source?: OpenItem }): VNode {
  const entities = useModelOf(table.TableName)?.entities ?? [];
  const [chosen = entities[0]?.name ?? '', choose] = useSearchValue<string>('entity');
  const entity = entities.find(({ name }) => name === (source ? source.entity : chosen));
  const [, navigate] = useLocation();
  const isGiven = ([name]: [string, unknown]): boolean =>
    !entity?.fields.some((field) => field.name === name && field.role === 'managed');
  const nulls = (entity?.fields ?? [])
    .filter(({ nullWhenEmpty, optional }) => nullWhenEmpty && !optional)
    .map(({ name }): [string, AttributeValue] => [name, { NULL: true }]);
  const create = async (values: Item): Promise<void> => {
    const key = await call('createItem', { table: table.TableName, entity: entity?.name, values });
    toast('Item created');
    navigate(itemPath(table.TableName, key), { replace: true });
  };
  const options = [...asOptions(entities.map(({ name }) => name)), ['', 'No entity'] as const];
  return (
    <Card
      title={source ? 'Duplicate item' : 'New item'}
      about={source ? 'Give the copy a key of its own.' : 'It never replaces an item that has the same key.'}
      actions={
        !source && entities.length > 0 && <Select label="Entity" {...{ options, value: chosen, onChange: choose }} />
      }
    >
      {source && <Withheld item={source} outcome="is not copied" />}
      <ItemEditor
        key={entity?.name}
        table={table}
        entity={entity}
        initial={Object.fromEntries([...nulls, ...Object.entries(source?.values ?? {})].filter(isGiven))}
        submit="Create item"
        onSave={create}
      />
    </Card>
  );
}

function Duplicate({ table, from }: { table: TableDescription; from: Item }): VNode {
  const address = { table: table.TableName, key: from };
  const source = useQuery({ queryKey: ['source', address], queryFn: () => call('openItem', address) });
  return <Loaded query={source}>{(item) => <Creator table={table} source={item} />}</Loaded>;
}

export function NewItem({ table }: { table: TableDescription }): VNode {
  const [from] = useSearchValue<Item>('from');
  return from ? <Duplicate table={table} from={from} /> : <Creator table={table} />;
}
