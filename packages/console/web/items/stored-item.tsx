import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { OpenItem } from '../../src/protocol.ts';
import { typedJson } from '../lib/drafts.ts';
import { Editor } from '../ui/editor.tsx';
import { Note } from '../ui/feedback.tsx';

export function Withheld({ item, outcome }: { item: OpenItem; outcome: string }): VNode {
  return (
    <>
      {Object.entries(item.withheld).map(([field, cause]) => (
        <Note key={field}>
          <code>{field}</code> cannot be shown, and {outcome}: {cause}
        </Note>
      ))}
    </>
  );
}

/** An entity's item with its keys and markers, as the table holds it. */
export function AsStored({ item }: { item: OpenItem }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="card" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>As stored</summary>
      {isOpen && <Editor label="Stored item" language="json" value={typedJson(item.stored)} />}
    </details>
  );
}
