import type { Item } from '@keyweave/core/engine/attribute-value';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import type { EntityInfo } from '../../src/protocol.ts';
import { plainJson } from '../lib/drafts.ts';
import { keysOf } from '../lib/keys.ts';
import { tablePath } from '../lib/paths.ts';
import { Problem } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { Segments } from '../ui/inputs.tsx';
import { AttributeForm } from './attribute-form.tsx';
import { FieldForm } from './field-form.tsx';
import { JsonView } from './json-view.tsx';

type Mode = 'form' | 'json' | 'typed';

interface Props {
  table: TableDescription;
  entity: EntityInfo | undefined;
  initial: Item;
  isStored: boolean;
  submit: string;
  onSave(values: Item): Promise<void>;
  /** Shown above the buttons. */
  children?: ComponentChildren;
}

/** Edits an item in a form or as JSON, and carries the changes from one to the other. */
export function ItemEditor({ table, entity, initial, isStored, submit, onSave, children }: Props): VNode {
  const [state, setState] = useState<{ mode: Mode; item: Item; error?: Error }>({ mode: 'form', item: initial });
  const reader = useRef(() => initial);
  const { mode, item, error } = state;
  const switchTo = (next: Mode): void => {
    try {
      const current = reader.current();
      if (next === 'json' && !plainJson({ M: current }))
        throw new Error('Plain JSON cannot hold all of this item, such as a set or binary. Use DynamoDB JSON');
      setState({ mode: next, item: current });
    } catch (thrown) {
      setState({ mode, item, error: thrown as Error });
    }
  };
  const save = (): Promise<void> => {
    setState({ mode, item });
    return onSave(reader.current());
  };
  const view = { item, reader, isStored };
  const modes = { form: 'Form', json: 'JSON', ...(!entity && { typed: 'DynamoDB JSON' }) };
  const cancel = (
    <Link class="button" href={tablePath(table.TableName)}>
      Back to items
    </Link>
  );
  return (
    <Form submit={submit} action={save} beside={cancel}>
      <Segments label="Edit as" options={modes} value={mode} onChange={switchTo} />
      <Problem error={error} />
      {mode !== 'form' && <JsonView key={mode} {...view} typed={mode === 'typed'} />}
      {mode === 'form' && entity && <FieldForm {...view} fields={entity.fields} />}
      {mode === 'form' && !entity && <AttributeForm {...view} keys={keysOf(table)} />}
      {children}
    </Form>
  );
}
