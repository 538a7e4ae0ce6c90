import type { ComponentChildren, InputHTMLAttributes, TargetedKeyboardEvent, VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Binding } from '../lib/use-values.ts';

export interface Labelled {
  label: string;
  /** The label is for screen readers alone, as a column heading says the same. */
  bare?: boolean | undefined;
  hint?: ComponentChildren;
  disabled?: boolean | undefined;
}

interface Control {
  id: string;
  disabled: boolean | undefined;
  'aria-describedby': string | undefined;
}

export function Field(props: Labelled & { control(attributes: Control): VNode }): VNode {
  const { label, bare, hint, disabled, control } = props;
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {control({ id, disabled, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type Extras = Pick<InputHTMLAttributes, 'required' | 'placeholder' | 'min' | 'max' | 'step' | 'list' | 'class'>;
export type InputProps = Labelled & Binding<string> & Extras & { type?: 'text' | 'number' | 'datetime-local' };

export function Input({ label, bare, hint, disabled, value, onChange, type = 'text', ...extras }: InputProps): VNode {
  const control = (attributes: Control): VNode => (
    <input
      {...attributes}
      {...extras}
      type={type as 'text'}
      value={value}
      autocomplete="off"
      spellcheck={false}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
  return <Field {...{ label, bare, hint, disabled, control }} />;
}

/** Enter submits while it holds one line of text, and Shift+Enter starts a second. */
export function TextArea(props: Labelled & Binding<string> & Extras & { isCode: boolean }): VNode {
  const { value, onChange, placeholder, isCode, ...field } = props;
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLTextAreaElement>): void => {
    const { key, shiftKey, ctrlKey, metaKey, isComposing, currentTarget } = event;
    const isOneLine = !isCode && !shiftKey && !currentTarget.value.includes('\n');
    if (key !== 'Enter' || isComposing || !(isOneLine || ctrlKey || metaKey)) return;
    event.preventDefault();
    currentTarget.form?.querySelector<HTMLElement>('[type=submit]')?.click();
  };
  const control = (attributes: Control): VNode => (
    <textarea
      {...attributes}
      class={isCode ? 'mono' : undefined}
      onKeyDown={onKeyDown}
      rows={Math.min(10, Math.max(value.split('\n', 10).length, Math.ceil(value.length / 70), 1))}
      value={value}
      placeholder={placeholder}
      spellcheck={false}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
  return <Field {...field} control={control} />;
}

export type Options<Value extends string> =
  Readonly<Partial<Record<Value, string>>> | readonly (readonly [Value, string])[];

interface Choice<Value extends string> {
  value: Value;
  onChange(value: NoInfer<Value>): void;
  options: Options<NoInfer<Value>>;
}

function entriesOf<Value extends string>(options: Options<Value>): [Value, string][] {
  return (Array.isArray(options) ? options : Object.entries(options)) as [Value, string][];
}

export function asOptions(values: readonly string[]): [string, string][] {
  return values.map((value) => [value, value]);
}

export function Select<Value extends string>(props: Labelled & Choice<Value>): VNode {
  const { value, onChange, options, ...field } = props;
  const control = (attributes: Control): VNode => (
    <select {...attributes} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
      {entriesOf(options).map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Field {...field} control={control} />;
}

export function Checkbox({ label, hint, disabled, value, onChange }: Labelled & Binding<boolean>): VNode {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

/** A few choices side by side. */
export function Segments<Value extends string>(props: Choice<Value> & { label: string }): VNode {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={props.label}>
      {entriesOf(props.options).map(([each, text]) => (
        <label key={each}>
          <input type="radio" name={name} checked={each === props.value} onChange={() => props.onChange(each)} />
          {text}
        </label>
      ))}
    </div>
  );
}
