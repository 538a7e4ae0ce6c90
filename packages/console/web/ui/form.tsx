import { useMutation } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { queryClient, useOverview } from '../lib/queries.ts';
import { Problem } from './feedback.tsx';
import { toast } from './toasts.tsx';

export interface FormProps {
  submit: string;
  /** What it throws is shown in the form. */
  action(): unknown;
  /** Said once it has worked. */
  done?: string | undefined;
  /** Runs once it has worked, before the page's data is read again. */
  onDone?: (() => void) | undefined;
  /** It changes nothing, so it works in a read-only console. */
  reads?: boolean | undefined;
  danger?: boolean | undefined;
  quiet?: boolean | undefined;
  disabled?: boolean | undefined;
  /** More buttons. */
  beside?: ComponentChildren;
  children?: ComponentChildren;
}

export const READ_ONLY_HINT = 'Start the console with --write to make changes';

export function Form(props: FormProps): VNode {
  const isLocked = useOverview().readOnly && !props.reads;
  // The props go in with each submit. A mutation's own options follow a frame later, and would miss the last keystroke.
  const { mutate, error, isPending } = useMutation({
    mutationFn: async ({ action }: FormProps) => action(),
    onSuccess(_result, { done, onDone }) {
      if (done) toast(done);
      onDone?.();
    },
    // A failure too may have changed something. Waiting a turn spares a page that was just left.
    onSettled: (_result, _error, { reads }) => void (reads || setTimeout(() => queryClient.invalidateQueries())),
  });
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
    if (!isPending) mutate(props);
  };
  return (
    <form class="stack" onSubmit={onSubmit}>
      {props.children}
      <Problem error={error} />
      <div class="actions">
        <button
          type="submit"
          class={props.danger ? 'danger' : props.quiet ? undefined : 'primary'}
          disabled={isLocked || props.disabled}
          aria-busy={isPending}
          title={isLocked ? READ_ONLY_HINT : undefined}
        >
          {props.submit}
        </button>
        {props.beside}
      </div>
    </form>
  );
}
