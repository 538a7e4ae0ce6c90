import { checkedItem, fromPlain, parseJson } from '@keyweave/core/transfer/formats/json-values';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { plainJson, typedJson } from '../lib/drafts.ts';
import { Editor } from '../ui/editor.tsx';
import type { ViewProps } from './editor-view.ts';

/** An item as plain JSON, or with `typed` as DynamoDB JSON. */
export function JsonView({ item, reader, typed }: ViewProps & { typed: boolean }): VNode {
  const [first] = useState(() => (typed ? typedJson(item) : (plainJson({ M: item }) as string)));
  const text = useRef(first);
  reader.current = () => {
    // DynamoDB JSON has its numbers as text, so the built-in parser rounds nothing.
    if (typed) return checkedItem(JSON.parse(text.current));
    const { M } = fromPlain(parseJson(text.current));
    if (!M) throw new Error('An item is a JSON object, such as {"name": "value"}');
    return M;
  };
  const onChange = (changed: string): void => {
    text.current = changed;
  };
  return <Editor label="Item as JSON" language="json" value={first} onChange={onChange} />;
}
