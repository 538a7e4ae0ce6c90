import { getOwn } from '@keyweave/core/engine/attribute-value';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { ModelTable, Row } from '../../src/protocol.ts';
import { PagedItems } from '../items/paged-items.tsx';
import { type KeyAttribute, keysOf } from '../lib/keys.ts';
import { itemPath } from '../lib/paths.ts';
import { Scroller } from '../ui/layout.tsx';
import { preview, Value } from '../ui/value.tsx';
import { EntityTag, useEntityStyle } from './entity-tag.tsx';

const PAGE_SIZE = 50;
const MOST_FIELDS = 8;

interface Props {
  table: TableDescription;
  model: ModelTable;
  index: string | undefined;
}

function keyText({ item }: Row, keys: readonly KeyAttribute[]): string {
  return keys.map(({ name }) => preview(getOwn(item, name))).join(', ');
}

/** What the keys do not already say. */
function Fields({ row, table, model, index }: { row: Row } & Props): VNode {
  const pattern = model.patterns.find((each) => each.index === index && each.entities[0] === row.entity);
  const inKeys = pattern ? [...pattern.partition, ...pattern.sort].flatMap(({ fields }) => fields) : [];
  // A field that exists only inside a key has that key as its attribute, which is not the field's value.
  const isPartOfKey = (name: string, attribute: string): boolean =>
    name !== attribute && table.AttributeDefinitions.some(({ AttributeName }) => AttributeName === attribute);
  const fields =
    model.entities.find(({ name }) => name === row.entity)?.fields ??
    Object.keys(row.item).map((name) => ({ name, attribute: name }));
  const shown = fields.filter(
    ({ name, attribute }) => !inKeys.includes(name) && !isPartOfKey(name, attribute) && getOwn(row.item, attribute),
  );
  return (
    <div class="fields">
      {shown.slice(0, MOST_FIELDS).map(({ name, attribute }) => (
        <span key={name}>
          <small>{name}</small> <Value value={getOwn(row.item, attribute)} />
        </span>
      ))}
      {shown.length > MOST_FIELDS && <small>and {shown.length - MOST_FIELDS} more</small>}
    </div>
  );
}

function Partitions({ table, model, index, rows }: Props & { rows: Row[] }): VNode {
  const styleOf = useEntityStyle();
  const { partition = [], sort = [] } = Object.groupBy(keysOf(table, index), ({ isSort }) =>
    isSort ? 'sort' : 'partition',
  );
  const groups = Map.groupBy(rows, ({ item }) => JSON.stringify(partition.map(({ name }) => getOwn(item, name))));
  const names = (keys: KeyAttribute[]): VNode => <code>{keys.map(({ name }) => name).join(', ')}</code>;
  return (
    <Scroller label="Items by partition">
      <table class="picture">
        <thead>
          <tr>
            <th>Partition key {names(partition)}</th>
            <th>{sort.length > 0 ? <>Sort key {names(sort)}</> : 'Item'}</th>
            <th>Entity</th>
            <th>Fields</th>
          </tr>
        </thead>
        {[...groups].map(([id, members]) => (
          <tbody key={id}>
            {members.map((row, position) => (
              <tr key={JSON.stringify(row.key)} class="entity" style={styleOf(row.entity)}>
                {position === 0 && (
                  <th scope="rowgroup" rowSpan={members.length}>
                    {keyText(row, partition)}
                  </th>
                )}
                <td class="sort-key">
                  <Link href={itemPath(model.name, row.key ?? {})}>{keyText(row, sort) || 'Open'}</Link>
                </td>
                <td>
                  <EntityTag name={row.entity} />
                </td>
                <td>
                  <Fields row={row} table={table} model={model} index={index} />
                </td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </Scroller>
  );
}

/** The single-table picture: a page of real items, grouped as the table or one index stores them. */
export function Picture(props: Props): VNode {
  return (
    <PagedItems request={{ table: props.model.name, index: props.index, limit: PAGE_SIZE }}>
      {(rows) => <Partitions {...props} rows={rows} />}
    </PagedItems>
  );
}
