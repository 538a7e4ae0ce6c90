import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useOverview } from '../lib/queries.ts';
import { Form, type FormProps, READ_ONLY_HINT } from './form.tsx';
import { Input } from './inputs.tsx';

export type DialogProps = FormProps & {
  title: string;
  /** Text that must be typed first, for what cannot be undone. */
  confirmWith?: string | undefined;
  onClose(): void;
};

export function FormDialog({ title, confirmWith, onClose, onDone, children, ...form }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const cancelButton = useRef<HTMLButtonElement>(null);
  const [typed, setTyped] = useState('');
  useLayoutEffect(() => {
    dialog.current?.showModal();
    // A second press of Enter must not confirm what the first only asked about.
    if (form.danger && !confirmWith) cancelButton.current?.focus();
  }, []);
  const close = (): void => dialog.current?.close();
  const cancel = (
    <button type="button" ref={cancelButton} onClick={close}>
      Cancel
    </button>
  );
  const finish = (): void => {
    close();
    onDone?.();
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      <Form {...form} beside={cancel} onDone={finish} disabled={confirmWith !== undefined && typed !== confirmWith}>
        {children}
        {confirmWith && <Input label={`Type ${confirmWith} to confirm`} value={typed} onChange={setTyped} />}
      </Form>
    </dialog>
  );
}

interface OpenerProps {
  label: string;
  icon?: LucideIcon;
  look?: 'primary' | 'wary' | 'small' | 'small wary';
  children(close: () => void): ComponentChildren;
}

/** A button for a dialog that makes a change. */
export function Opener({ label, icon: Icon, look, children }: OpenerProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const { readOnly } = useOverview();
  return (
    <>
      <button
        type="button"
        class={look}
        disabled={readOnly}
        title={readOnly ? READ_ONLY_HINT : undefined}
        onClick={() => setOpen(true)}
      >
        {Icon && <Icon />}
        {label}
      </button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}

/** A destructive action, which asks first. */
export function Confirm(props: Omit<DialogProps, 'onClose'> & { label: string; small?: boolean }): VNode {
  const { label, small, children, ...dialog } = props;
  return (
    <Opener label={label} look={small ? 'small wary' : 'wary'}>
      {(close) => (
        <FormDialog danger {...dialog} onClose={close}>
          <p>{children}</p>
        </FormDialog>
      )}
    </Opener>
  );
}
