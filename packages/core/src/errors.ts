/** Every code is described in docs/errors.md. */
export const ERROR_CODES = [
  'InvalidInput',
  'InvalidCursor',
  'InvalidConfig',
  'InvalidModel',
  'StaleClient',
  'OverBudget',
  'NotFound',
  'AlreadyExists',
  'ConditionFailed',
  'VersionConflict',
  'UniqueViolation',
  'Contention',
  'BatchIncomplete',
  'DecryptionFailed',
  'CorruptItem',
  'TableNotFound',
  'IndexNotReady',
  'NeedsNewTable',
  'IncompleteRestore',
  'LayoutConflict',
  'Throttled',
  'AccessDenied',
  'Unavailable',
  'OutcomeUnknown',
  'Aborted',
  'Closed',
  'DatabaseLocked',
  'IncompatibleDatabase',
  'InvalidBackup',
  'TriggerFailed',
  'NotSupported',
  'EngineError',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ErrorDetails {
  /** The entity that the failed call was about. */
  entity?: string;
  /** In a transaction, the position of the action that failed, from 0. */
  action?: number;
  /** The fields at fault, such as those of a broken unique constraint. */
  fields?: readonly string[];
  /** What the schema refused. */
  issues?: readonly { path: readonly PropertyKey[]; message: string }[];
  /** The item as stored when a write was refused. */
  item?: unknown;
  /** The stored key of an item that could not be read. */
  key?: unknown;
  /** What a batch did not write, and why. */
  unwritten?: readonly { entity: string; input: unknown; error: KeyweaveError }[];
  /** How many inputs a batch took from its source. Any after those were not written either. */
  taken?: number;
}

const BRAND = Symbol.for('keyweave.KeyweaveError');

/** What Keyweave throws. Branch on `code`, which is the same on every engine; messages never hold stored values. */
export class KeyweaveError extends Error {
  override readonly name = 'KeyweaveError';
  readonly code: ErrorCode;
  readonly #details: ErrorDetails;

  constructor(code: ErrorCode, message: string, options: ErrorOptions & ErrorDetails = {}) {
    super(message, options);
    this.code = code;
    const { cause: _, ...details } = options;
    this.#details = details;
  }

  /** More about the failure. It can hold stored values, so it is a getter, which loggers pass over. */
  get details(): ErrorDetails {
    return this.#details;
  }

  get [BRAND](): true {
    return true;
  }

  // A process can hold the ES module and the CommonJS copy of this class at once.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

export function invalidInput(message: string, details?: ErrorOptions & ErrorDetails): KeyweaveError {
  return new KeyweaveError('InvalidInput', message, details);
}
