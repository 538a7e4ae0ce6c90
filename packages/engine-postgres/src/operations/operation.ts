import type { InputOf, OperationName, OutputOf } from '@keyweave/core/engine/engine';
import type { Context } from '../context.ts';
import type { Reply } from '../reply.ts';

/** `input` is typed as it should be, but comes unchecked from a user or the network. */
export type Handler<Name extends OperationName> = (
  context: Context,
  input: InputOf<Name>,
) => Promise<Reply<OutputOf<Name>>>;

export interface Operation<Name extends OperationName> {
  /** Whether giving up on the request leaves its outcome unknown. */
  readonly writes: boolean;
  readonly run: Handler<Name>;
}

export type OperationGroup = { readonly [Name in OperationName]?: Operation<Name> };
