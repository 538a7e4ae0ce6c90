import type { Item } from '@keyweave/core/engine/attribute-value';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { itemsEqual } from '@keyweave/core/values/compare';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import type { EntityInfo } from '../../src/protocol.ts';
import { plainJson } from '../lib/drafts.ts';
import { keysOf } from '../lib/keys.ts';
import { lastItemsPath } from '../lib/paths.ts';
import { useLeaveGuard } from '../lib/use-leave-guard.ts';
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
  /** How often it has been saved here. Absent for a new item. */
  saves?: number;
  submit: string;
  onSave(values: Item): Promise<void>;
  /** Shown above the buttons. */
  children?: ComponentChildren;
}

/** Edits an item in a form or as JSON, and carries the changes from one to the other. */
export function ItemEditor({ table, entity, initial, saves, submit, onSave, children }: Props): VNode {
  const [chosen, setMode] = useState<Mode>('form');
  const [carried, carry] = useState({ saves, item: initial });
  const [error, setError] = useState<Error>();
  const reader = useRef(() => initial);
  // What a save stored takes the place of what was typed.
  const item = carried.saves === saves ? carried.item : initial;
  const fitsJson = useMemo(() => chosen !== 'json' || plainJson({ M: item }) !== undefined, [chosen, item]);
  const mode = fitsJson ? chosen : 'form';
  const switchTo = (next: Mode): void => {
    try {
      const current = reader.current();
      if (next === 'json' && !plainJson({ M: current }))
        throw new Error('Plain JSON cannot hold all of this item, such as a set or binary. Use DynamoDB JSON');
      carry({ saves, item: current });
      setMode(next);
      setError(undefined);
    } catch (thrown) {
      setError(thrown as Error);
    }
  };
  const save = (): Promise<void> => {
    setError(undefined);
    return onSave(reader.current());
  };
  useLeaveGuard(() => {
    try {
      return !itemsEqual(reader.current(), initial);
    } catch {
      return true;
    }
  });
  const beside = useRef<HTMLSpanElement>(null);
  // A save draws the view anew, which takes the focus with it.
  useLayoutEffect(() => {
    if (saves && document.activeElement === document.body)
      beside.current?.closest('form')?.querySelector<HTMLElement>('[type=submit]')?.focus({ preventScroll: true });
  }, [saves]);
  const view = { item, reader, isStored: saves !== undefined };
  const modes = { form: 'Form', json: 'JSON', ...(!entity && { typed: 'DynamoDB JSON' }) };
  const cancel = (
    <span ref={beside}>
      <Link class="button" href={lastItemsPath(table.TableName)}>
        Back to items
      </Link>
    </span>
  );
  return (
    <Form submit={submit} action={save} beside={cancel}>
      <Segments label="Edit as" options={modes} value={mode} onChange={switchTo} />
      <Problem error={error} />
      {mode !== 'form' && <JsonView key={`${mode} ${saves}`} {...view} typed={mode === 'typed'} />}
      {mode === 'form' && entity && <FieldForm key={saves} {...view} fields={entity.fields} />}
      {mode === 'form' && !entity && <AttributeForm key={saves} {...view} keys={keysOf(table)} />}
      {children}
    </Form>
  );
}
