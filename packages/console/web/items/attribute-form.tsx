import { getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { Plus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Draft, fromDraft, TYPE_NAMES, toDraft } from '../lib/drafts.ts';
import type { KeyAttribute } from '../lib/keys.ts';
import { membersOf } from '../lib/use-values.ts';
import { Input, Select } from '../ui/inputs.tsx';
import type { ViewProps } from './editor-view.ts';
import { ValueInput } from './value-input.tsx';

interface Attribute extends Draft {
  id: number;
  name: string;
  isKey: boolean;
}

let lastId = 0;

function attributesOf(item: Item, keys: readonly KeyAttribute[]): Attribute[] {
  return [...new Set([...keys.map(({ name }) => name), ...Object.keys(item)])].map((name) => {
    const value = getOwn(item, name);
    const key = keys.find((each) => each.name === name);
    const draft: Draft = value ? toDraft(value) : { type: key?.type ?? 'S', text: '' };
    return { id: ++lastId, name, isKey: key !== undefined, ...draft };
  });
}

function itemOf(attributes: readonly Attribute[]): Item {
  const item: Item = {};
  for (const { name, isKey, ...draft } of attributes) {
    if (draft.text === '' && (isKey || name === '')) continue;
    if (name === '') throw new Error('An attribute needs a name');
    if (Object.hasOwn(item, name)) throw new Error(`${name} is given twice`);
    setOwn(item, name, fromDraft(draft, name));
  }
  return item;
}

/** The form for an item that no entity owns. */
export function AttributeForm({ item, reader, isStored, keys }: ViewProps & { keys: KeyAttribute[] }): VNode {
  const [attributes, setAttributes] = useState(() => attributesOf(item, keys));
  reader.current = () => itemOf(attributes);
  const add = (): void => setAttributes([...attributes, { id: ++lastId, name: '', isKey: false, type: 'S', text: '' }]);
  return (
    <div class="tests">
      <div class="test headings" aria-hidden="true">
        <span>Attribute</span>
        <span>Type</span>
        <span>Value</span>
      </div>
      {attributes.map((value, position) => {
        const { id, name, type, isKey } = value;
        const bind = membersOf({ value, onChange: (changed) => setAttributes(attributes.with(position, changed)) });
        const label = name || `attribute ${position + 1}`;
        const remove = (): void => setAttributes(attributes.toSpliced(position, 1));
        return (
          <div key={id} class="test">
            <Input bare label={`Name of attribute ${position + 1}`} disabled={isKey} {...bind('name')} />
            <Select bare label={`Type of ${label}`} disabled={isKey} options={TYPE_NAMES} {...bind('type')} />
            <ValueInput bare label={`Value of ${label}`} type={type} disabled={isKey && isStored} {...bind('text')} />
            {!isKey && (
              <button type="button" class="icon" aria-label={`Remove ${label}`} onClick={remove}>
                <X />
              </button>
            )}
          </div>
        );
      })}
      <button type="button" class="add" onClick={add}>
        <Plus /> Add attribute
      </button>
    </div>
  );
}
