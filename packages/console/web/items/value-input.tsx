import type { VNode } from 'preact';
import type { FieldInfo, FieldKind } from '../../src/protocol.ts';
import type { DraftType } from '../lib/drafts.ts';
import type { Binding } from '../lib/use-values.ts';
import { asOptions, Input, type Labelled, Select, TextArea } from '../ui/inputs.tsx';

const EXAMPLES: Partial<Record<DraftType | FieldKind, string>> = {
  date: 'YYYY-MM-DD hh:mm (UTC)',
  binary: 'Base64',
  B: 'Base64',
  json: '{"a": 1} or [1, 2]',
  SS: '["a", "b"]',
  NS: '[1, 2]',
  BS: '["AQ==", "Ag=="]',
  typed: '{"L": [{"SS": ["a"]}]}',
};

type Props = Labelled & Binding<string> & { type: DraftType; field?: FieldInfo | undefined; placeholder?: string };

/** The control that suits a value's type. */
export function ValueInput({ type, field, placeholder, ...input }: Props): VNode {
  const choices = type === 'BOOL' ? ['true', 'false'] : field?.choices;
  if (choices) {
    const unset: [string, string][] = field ? [['', placeholder ?? '']] : [];
    return (
      <Select
        {...input}
        value={field ? input.value : input.value || 'false'}
        options={[...unset, ...asOptions(choices)]}
      />
    );
  }
  if (type === 'NULL') return <Input {...input} value="null" disabled />;
  const example = placeholder ?? EXAMPLES[field?.kind ?? type];
  if (type === 'N') return <Input {...input} placeholder={example} />;
  // A box of one line would drop the line breaks of what is pasted into it.
  return <TextArea {...input} placeholder={example} isCode={type === 'json' || type === 'typed'} />;
}
