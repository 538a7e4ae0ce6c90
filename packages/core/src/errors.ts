/** Every code is described in docs/errors.md. */
export const ERROR_CODES = [
  'InvalidInput',
  'InvalidCursor',
  'InvalidConfig',
  'InvalidModel',
  'StaleClient',
  'NotFound',
  'AlreadyExists',
  'ConditionFailed',
  'Contention',
  'CorruptItem',
  'TableNotFound',
  'IndexNotReady',
  'NeedsNewTable',
  'LayoutConflict',
  'Throttled',
  'AccessDenied',
  'Unavailable',
  'OutcomeUnknown',
  'Aborted',
  'Closed',
  'DatabaseLocked',
  'IncompatibleDatabase',
  'NotSupported',
  'EngineError',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

const BRAND = Symbol.for('keyweave.KeyweaveError');

/** What Keyweave throws. Branch on `code`, which is the same on every engine; messages never hold stored values. */
export class KeyweaveError extends Error {
  override readonly name = 'KeyweaveError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  get [BRAND](): true {
    return true;
  }

  // A process can hold the ES module and the CommonJS copy of this class at once.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}
