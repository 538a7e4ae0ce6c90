import { ChevronLeft, ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Pages } from '../lib/use-pages.ts';

interface Props<Position> {
  pages: Pages<Position>;
  next: Position | undefined;
  summary: string;
  /** The rows shown are still those of the page before. */
  waiting: boolean;
}

export function Pager<Position>({ pages, next, summary, waiting }: Props<Position>): VNode {
  const forward = (): void => {
    if (next && !waiting) pages.forward(next);
  };
  return (
    <div class="pager">
      <p role="status">{waiting ? 'Loading…' : `Page ${pages.number} · ${summary}`}</p>
      <button type="button" class="small" disabled={pages.number === 1} onClick={pages.back}>
        <ChevronLeft /> {pages.backToFirst ? 'First' : 'Previous'}
      </button>
      <button type="button" class="small" disabled={!next} onClick={forward}>
        Next <ChevronRight />
      </button>
    </div>
  );
}
