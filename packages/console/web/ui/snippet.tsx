import { Copy } from 'lucide-preact';
import type { VNode } from 'preact';
import { Card, Scroller } from './layout.tsx';
import { toast } from './toasts.tsx';

const TOKENS = /('(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"(?=[,\n ])|\b(?:import|from|const|await|new)\b(?= ))/;

/** A few lines to read and copy, too few to load the editor for. */
export function Snippet({ title, text }: { title: string; text: string }): VNode {
  const copy = (
    <button type="button" class="small" onClick={() => navigator.clipboard.writeText(text).then(() => toast('Copied'))}>
      <Copy /> Copy
    </button>
  );
  const pieces = text.split(TOKENS).map((piece, position) =>
    position % 2 === 0 ? (
      piece
    ) : (
      <span key={position} class={/^\w/.test(piece) ? 'tok-keyword' : 'tok-string'}>
        {piece}
      </span>
    ),
  );
  return (
    <Card title={title} actions={copy}>
      <Scroller label={title}>
        <pre>{pieces}</pre>
      </Scroller>
    </Card>
  );
}
