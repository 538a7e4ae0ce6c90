import type { KeyOutline } from '@keyweave/core/model/outline';
import type { VNode } from 'preact';

/** A key's template, with its fields picked out. */
export function Template({ keys, shards }: { keys: readonly KeyOutline[]; shards?: number | undefined }): VNode {
  const text = keys.map(({ template }) => template).join(', ') + (shards ? `#{0–${shards - 1}}` : '');
  return (
    <code class="template">
      {text.split(/(\{[^}]*\})/).map((piece, position) => (position % 2 ? <b key={position}>{piece}</b> : piece))}
    </code>
  );
}
