import { KeyweaveError } from '@keyweave/core/errors';

const OWNER_LEFT = 'The process that ran the embedded database has ended.';

/** The next connection finds the embedded database's new owner, or takes its place. */
export function ownerLeft(): KeyweaveError {
  return new KeyweaveError('Unavailable', OWNER_LEFT);
}

/** It is known by its message, which is all that crosses from the worker thread. */
export function isOwnerLeft(error: unknown): boolean {
  return error instanceof KeyweaveError && error.message === OWNER_LEFT;
}

/** PostgreSQL's five-character code, if this is an error that the server sent. */
export function sqlState(error: unknown): string | undefined {
  const { severity, code } = error as { severity?: string; code?: string };
  return severity === undefined ? undefined : code;
}

/** Whether the server refused a statement. A pooler reports a server that it has lost in class 08, and that says nothing of a commit. */
export function isRefusal(error: unknown): boolean {
  return sqlState(error)?.startsWith('08') === false;
}

/** The session is not the one that prepared the statement, as behind a pooler in transaction mode. */
export function isUnprepared(error: unknown): boolean {
  return sqlState(error) === '26000';
}

export function isReadOnly(error: unknown): boolean {
  const state = sqlState(error);
  // A standby refuses `begin read write` as a setting that it does not support.
  return state === '25006' || (state === '0A000' && (error as { routine?: string }).routine === 'call_bool_check_hook');
}

/** Connection faults, rolled-back transactions, exhausted resources, lock timeouts, shutdowns. */
const PASSING = /^(08|40|53|55P03|57|25P03)/;
const DENIED = /^(28|42501)/;

// The driver's error is never kept as the cause: its members can hold the URL with its password, or a row's values.
function reasonOf(error: unknown): string {
  const { message, code } = error as { message?: string; code?: string };
  return message || code || 'no reason given';
}

/** A failure that is known to have changed nothing. */
export function storageFailure(error: unknown): KeyweaveError {
  if (error instanceof KeyweaveError) return error;
  const state = sqlState(error);
  if (state === undefined) return new KeyweaveError('Unavailable', `Cannot reach PostgreSQL: ${reasonOf(error)}`);
  const message = `PostgreSQL refused the request: ${reasonOf(error)} (SQLSTATE ${state})`;
  if (PASSING.test(state) || isReadOnly(error)) return new KeyweaveError('Unavailable', message);
  if (DENIED.test(state)) return new KeyweaveError('AccessDenied', message);
  return new KeyweaveError(state === '3D000' ? 'InvalidConfig' : 'EngineError', message);
}

export function commitInDoubt(error: unknown): KeyweaveError {
  return new KeyweaveError(
    'OutcomeUnknown',
    `The connection to PostgreSQL failed during a commit (${reasonOf(error)}). ` +
      'The write may or may not have been applied: read before repeating it.',
  );
}
