import { type AttributeValue, getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FieldInfo } from '../../src/protocol.ts';
import { FIELD_TYPES, fromDraft, plainJson, toDraft } from '../lib/drafts.ts';
import type { ViewProps } from './editor-view.ts';
import { ValueInput } from './value-input.tsx';

const ROLES = { key: 'part of the key', readOnly: 'read-only', managed: 'set by Keyweave' };

/** A text box would turn a carriage return into a line feed, so text that has one is edited as JSON. */
function suitedTo(value: AttributeValue | undefined, field: FieldInfo): FieldInfo {
  return value?.S?.includes('\r') ? { ...field, kind: 'json' } : field;
}

function textOf({ kind }: FieldInfo, value: AttributeValue | undefined): string {
  if (!value || value.NULL) return '';
  return kind === 'json' ? (plainJson(value) ?? '') : (value.S ?? toDraft(value).text);
}

/** An emptied box makes the field null or takes it away, except where that is required text. */
function valueFor(
  { name, kind, optional, nullWhenEmpty, choices }: FieldInfo,
  text: string,
): AttributeValue | undefined {
  if (text === '' && nullWhenEmpty) return { NULL: true };
  if (text === '' && (optional || choices || kind !== 'text')) return undefined;
  return fromDraft({ type: FIELD_TYPES[kind], text }, name);
}

function hintFor({ kind, optional, nullWhenEmpty, role, choices }: FieldInfo): string {
  const type = choices ? 'choice' : kind === 'json' ? 'JSON' : kind;
  return [type, role ? ROLES[role] : nullWhenEmpty ? 'empty for null' : optional && 'optional']
    .filter(Boolean)
    .join(', ');
}

/** The form for an entity's item. A field that is not touched keeps its exact value. */
export function FieldForm({ item, reader, isStored, fields }: ViewProps & { fields: FieldInfo[] }): VNode {
  const [shown] = useState(() => fields.map((field) => suitedTo(getOwn(item, field.name), field)));
  const [typed, setTyped] = useState(new Map<FieldInfo, string>());
  reader.current = () => {
    const result: Item = { ...item };
    for (const [field, text] of typed) {
      const value = valueFor(field, text);
      if (value) setOwn(result, field.name, value);
      else delete result[field.name];
    }
    return result;
  };
  return (
    <div class="field-grid">
      {shown
        .filter(({ role }) => isStored || role !== 'managed')
        .map((field) => {
          const value = getOwn(item, field.name);
          return (
            <ValueInput
              key={field.name}
              label={field.name}
              hint={hintFor(field)}
              field={field}
              type={FIELD_TYPES[field.kind]}
              disabled={isStored && field.role !== undefined}
              placeholder={value?.NULL && !typed.has(field) ? 'null' : undefined}
              value={typed.get(field) ?? textOf(field, value)}
              onChange={(text) => setTyped(new Map(typed).set(field, text))}
            />
          );
        })}
    </div>
  );
}
