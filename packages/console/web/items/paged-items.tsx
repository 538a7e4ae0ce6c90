import type { Item } from '@keyweave/core/engine/attribute-value';
import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useSearch } from 'wouter-preact/use-browser-location';
import type { PageRequest, Row } from '../../src/protocol.ts';
import { call } from '../lib/api.ts';
import { counted, figure } from '../lib/format.ts';
import { usePages } from '../lib/use-pages.ts';
import { Loaded } from '../ui/feedback.tsx';
import { Pager } from '../ui/pager.tsx';
import { NoItems } from './item-grid.tsx';

/** Pages through a query or a scan. */
export function PagedItems({ request, children }: { request: PageRequest; children(rows: Row[]): VNode }): VNode {
  const pages = usePages<Item>();
  const page = useQuery({
    // With the address in it, Run reads afresh also when it asks what the page showed unasked.
    queryKey: ['page', request, useSearch()],
    queryFn: () => call('readPage', { ...request, start: pages.start }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={page}>
      {({ rows, next, scanned, capacity }) => (
        <>
          <Pager
            pages={pages}
            next={next}
            waiting={page.isPlaceholderData}
            summary={`${counted(rows.length, 'item')} of ${figure(scanned)} read · ${counted(capacity.read, 'read unit')}`}
          />
          {rows.length > 0 ? children(rows) : <NoItems hasMore={next !== undefined} />}
        </>
      )}
    </Loaded>
  );
}
