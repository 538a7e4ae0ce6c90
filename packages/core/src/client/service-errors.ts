import { ServiceError } from '../engine/service-error.ts';
import { type ErrorCode, KeyweaveError } from '../errors.ts';

const CODES: Readonly<Record<string, ErrorCode>> = {
  ValidationException: 'InvalidInput',
  ValidationError: 'InvalidInput',
  SerializationException: 'InvalidInput',
  ResourceNotFoundException: 'TableNotFound',
  TableNotFoundException: 'TableNotFound',
  BackupNotFoundException: 'NotFound',
  TableAlreadyExistsException: 'AlreadyExists',
  InvalidRestoreTimeException: 'InvalidInput',
  PointInTimeRecoveryUnavailableException: 'InvalidInput',
  ProvisionedThroughputExceededException: 'Throttled',
  ProvisionedThroughputExceeded: 'Throttled',
  ThrottlingException: 'Throttled',
  ThrottlingError: 'Throttled',
  RequestLimitExceeded: 'Throttled',
  LimitExceededException: 'Throttled',
  TransactionConflictException: 'Contention',
  AccessDeniedException: 'AccessDenied',
  UnrecognizedClientException: 'AccessDenied',
  InvalidSignatureException: 'AccessDenied',
  IncompleteSignatureException: 'AccessDenied',
  MissingAuthenticationTokenException: 'AccessDenied',
  ExpiredTokenException: 'AccessDenied',
  UnknownOperationException: 'NotSupported',
  InternalServerError: 'Unavailable',
  ServiceUnavailable: 'Unavailable',
};

/** The client's code for a DynamoDB error type, or for a transaction's cancellation reason. */
export function codeFor(name: string): ErrorCode {
  return CODES[name] ?? 'EngineError';
}

const ADVICE: Partial<Record<ErrorCode, string>> = {
  TableNotFound: '. Run db.push() or `keyweave push` to create the table',
};

/** Gives whatever an engine threw one of our codes. */
export function toKeyweaveError(
  error: unknown,
  entity: string | undefined,
  signal: AbortSignal | undefined,
): KeyweaveError {
  if (error instanceof KeyweaveError) return error;
  const { name, message } = (error ?? {}) as Partial<Error>;
  const subject = entity === undefined ? '' : `${entity}: `;
  const options = { cause: error, ...(entity && { entity }) };
  if (error instanceof ServiceError) {
    const code = codeFor(error.name);
    return new KeyweaveError(code, `${subject}${message || name}${ADVICE[code] ?? ''}`, options);
  }
  if (name === 'TimeoutError') return new KeyweaveError('Aborted', `${subject}the request timed out`, options);
  if (signal?.aborted) return new KeyweaveError('Aborted', `${subject}the request was aborted`, options);
  return new KeyweaveError('EngineError', `${subject}${message}`, options);
}
