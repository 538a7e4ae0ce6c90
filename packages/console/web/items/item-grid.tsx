import { getOwn } from '@keyweave/core/engine/attribute-value';
import { SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { Row } from '../../src/protocol.ts';
import { itemPath } from '../lib/paths.ts';
import { EntityTag } from '../model/entity-tag.tsx';
import { Empty } from '../ui/feedback.tsx';
import { Scroller } from '../ui/layout.tsx';
import { Value } from '../ui/value.tsx';

const MOST_COLUMNS = 40;

export function NoItems({ hasMore }: { hasMore: boolean }): VNode {
  return (
    <Empty icon={SearchX} title={hasMore ? 'No match so far' : 'No items'}>
      {hasMore && <p>There is more to search. Next reads on.</p>}
    </Empty>
  );
}

interface Props {
  table?: string;
  rows: Row[];
  hasMore?: boolean;
  /** Attributes whose columns go first, if any row has them. */
  leading?: readonly string[];
}

export function ItemGrid({ table, rows, hasMore = false, leading = [] }: Props): VNode {
  if (rows.length === 0) return <NoItems hasMore={hasMore} />;
  const present = new Set(rows.flatMap(({ item }) => Object.keys(item)));
  const all = [...new Set([...leading.filter((name) => present.has(name)), ...present])];
  const columns = all.slice(0, MOST_COLUMNS);
  const hasEntities = rows.some(({ entity }) => entity);
  return (
    <Scroller label="Items">
      <table class="items">
        <thead>
          <tr>
            {hasEntities && <th>Entity</th>}
            {columns.map((name) => (
              <th key={name} title={name}>
                <span class="value">{name}</span>
              </th>
            ))}
            {all.length > columns.length && <th>and {all.length - columns.length} more</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ item, key, entity }, row) => (
            <tr key={row}>
              {hasEntities && (
                <td>
                  <EntityTag name={entity} />
                </td>
              )}
              {columns.map((name, column) => {
                const value = getOwn(item, name);
                const shown = value ? <Value value={value} /> : column === 0 && key && 'Open';
                const href = column === 0 && table && key && itemPath(table, key);
                return <td key={name}>{href ? <Link href={href}>{shown}</Link> : shown}</td>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
