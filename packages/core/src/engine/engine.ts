import type { BackupOperations } from './backup-operations.ts';
import type { CapacityOperations } from './capacity-operations.ts';
import type { ItemOperations } from './item-operations.ts';
import type { KeyOperations } from './key-operations.ts';
import type { ReplicaOperations } from './replica-operations.ts';
import type { StatementOperations } from './statement-operations.ts';
import type { StreamOperations, TimeToLiveOperations } from './stream-operations.ts';
import type { TableOperations } from './table-operations.ts';
import type { TransferOperations } from './transfer-operations.ts';

/** Every operation by name, with its input and output in DynamoDB's wire JSON. */
export interface Operations
  extends ItemOperations,
    BackupOperations,
    TransferOperations,
    CapacityOperations,
    KeyOperations,
    StatementOperations,
    TableOperations,
    StreamOperations,
    TimeToLiveOperations,
    ReplicaOperations {}

export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = Operations[Name]['input'];
export type OutputOf<Name extends OperationName> = Operations[Name]['output'];

export interface SendOptions {
  /** Stops waiting. A read rejects with the signal's reason; a write already on its way rejects with `OutcomeUnknown`. */
  signal?: AbortSignal | undefined;
  /**
   * Whether applying this write twice is harmless, so that the engine may resend it after a lost reply.
   * Otherwise a lost reply rejects with `OutcomeUnknown`. Reads, and transactions with a token, can always be resent.
   */
  idempotent?: boolean | undefined;
}

/**
 * Anything that answers DynamoDB requests. It never changes `input`, and the caller owns the output.
 * What DynamoDB would refuse rejects with a `ServiceError`; a failure to reach the store, with a `KeyweaveError`.
 */
export interface Engine {
  /** Where the data is, for a command to print. It holds no secret. */
  readonly target?: string;
  send<Name extends OperationName>(
    operation: Name,
    input: InputOf<Name>,
    options?: SendOptions,
  ): Promise<OutputOf<Name>>;
  /** Finishes the requests under way, then releases what the engine opened. */
  close(): Promise<void>;
}
