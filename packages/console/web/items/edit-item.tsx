import { getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { itemsEqual, valuesEqual } from '@keyweave/core/values/compare';
import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Link, useLocation } from 'wouter-preact';
import type { Address, OpenItem } from '../../src/protocol.ts';
import { call, Refusal } from '../lib/api.ts';
import { byteSize } from '../lib/format.ts';
import { itemPath, lastItemsPath, tablePath, useSearchValue, withSearch } from '../lib/paths.ts';
import { useModelOf } from '../lib/queries.ts';
import { EntityTag } from '../model/entity-tag.tsx';
import { Confirm } from '../ui/dialog.tsx';
import { Difference } from '../ui/difference.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { Card } from '../ui/layout.tsx';
import { toast } from '../ui/toasts.tsx';
import { preview } from '../ui/value.tsx';
import { ItemEditor } from './item-editor.tsx';
import { AsStored, Withheld } from './stored-item.tsx';

interface Props {
  table: TableDescription;
  address: Address;
  first: OpenItem;
}

function changesFrom(before: Item, after: Item): { set: Item; remove: string[] } {
  return {
    set: Object.fromEntries(Object.entries(after).filter(([name, value]) => !valuesEqual(value, getOwn(before, name)))),
    remove: Object.keys(before).filter((name) => !Object.hasOwn(after, name)),
  };
}

function ItemActions({ address, keyText }: { address: Address; keyText: string }): VNode {
  const [, navigate] = useLocation();
  return (
    <>
      <Link class="button" href={withSearch(tablePath(address.table, 'items/new'), { from: address.key })}>
        Duplicate
      </Link>
      <Confirm
        label="Delete"
        title="Delete this item?"
        submit="Delete item"
        action={() => call('deleteItem', address)}
        done="Item deleted"
        onDone={() => navigate(lastItemsPath(address.table), { replace: true })}
      >
        <code>{keyText}</code> will be deleted from {address.table}. This cannot be undone.
      </Confirm>
    </>
  );
}

function OpenEditor({ table, address, first }: Props): VNode {
  // `item` moves on only after a save. A refresh behind the form would hide what was changed meanwhile.
  const [{ item, rival, saves }, setState] = useState({
    item: first,
    rival: undefined as OpenItem | undefined,
    saves: 0,
  });
  const entity = useModelOf(address.table)?.entities.find(({ name }) => name === item.entity);
  const [, navigate] = useLocation();
  async function save(values: Item): Promise<void> {
    const changes = changesFrom(item.values, values);
    if (Object.keys(changes.set).length + changes.remove.length === 0) return toast('Nothing has changed');
    const key = await call('editItem', { ...address, seen: (rival ?? item).stored, ...changes }).catch(
      async (error) => {
        if (error instanceof Refusal && error.code === 'VersionConflict')
          setState({ item, rival: await call('openItem', address), saves });
        throw error;
      },
    );
    toast('Item saved');
    if (!itemsEqual(key, address.key)) return navigate(itemPath(address.table, key), { replace: true });
    setState({ item: await call('openItem', address), rival: undefined, saves: saves + 1 });
  }
  const keyText = Object.values(address.key).map(preview).join(' · ');
  const about = (
    <>
      {entity && <EntityTag name={entity.name} />} <code>{keyText}</code> · {byteSize(item.bytes)}
    </>
  );
  const submit = rival ? 'Save my changes over these' : 'Save changes';
  return (
    <>
      <Card title="Item" about={about} actions={<ItemActions address={address} keyText={keyText} />}>
        <Withheld item={item} outcome="stays as it is unless you give it a value" />
        <ItemEditor {...{ table, entity, submit, saves }} initial={item.values} onSave={save}>
          {rival && <h3>Changed since you opened it</h3>}
          {rival && <Difference before={item.values} after={rival.values} />}
        </ItemEditor>
      </Card>
      {entity && <AsStored key={saves} item={item} />}
    </>
  );
}

export function EditItem({ table }: { table: TableDescription }): VNode {
  const [key = {}] = useSearchValue<Item>('key');
  const address = { table: table.TableName, key };
  const item = useQuery({ queryKey: ['item', address], queryFn: () => call('openItem', address), staleTime: 'static' });
  return (
    <Loaded query={item}>
      {(first) => <OpenEditor key={JSON.stringify(key)} table={table} address={address} first={first} />}
    </Loaded>
  );
}
