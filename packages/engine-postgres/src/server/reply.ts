import type { ServerResponse } from 'node:http';
import { crc32 } from 'node:zlib';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { type ErrorCode, KeyweaveError } from '@keyweave/core/errors';

export interface Reply {
  status: number;
  body: string;
  /** The default is DynamoDB's JSON. */
  contentType?: string;
}

interface Envelope {
  status?: number;
  namespace?: string;
  messageMember?: 'Message';
}

const SERVICE_NAMESPACE = 'com.amazonaws.dynamodb.v20120810';
const FRONT_END_NAMESPACE = 'com.amazon.coral.service';

const REFUSALS_OF_CALLER = [
  'AccessDeniedException',
  'MissingAuthenticationTokenException',
  'IncompleteSignatureException',
  'UnrecognizedClientException',
  'InvalidSignatureException',
];

/** The errors that differ from HTTP 400, the service's namespace and a lower-case `message`. */
const ENVELOPES = new Map<string, Envelope>([
  ['ValidationException', { namespace: 'com.amazon.coral.validate' }],
  ['SerializationException', { namespace: FRONT_END_NAMESPACE }],
  ['UnknownOperationException', { namespace: FRONT_END_NAMESPACE }],
  ...REFUSALS_OF_CALLER.map((name) => [name, { namespace: FRONT_END_NAMESPACE }] as const),
  ['RequestEntityTooLargeException', { namespace: FRONT_END_NAMESPACE, status: 413 }],
  ['TransactionCanceledException', { messageMember: 'Message' }],
  ['TransactionInProgressException', { messageMember: 'Message' }],
  ['IdempotentParameterMismatchException', { messageMember: 'Message' }],
  ['InternalServerError', { status: 500 }],
  ['ServiceUnavailable', { status: 503 }],
]);

/** Any other code, `OutcomeUnknown` above all, is a 500: DynamoDB's way to say that a write may have happened. */
const NAMES_BY_CODE: Partial<Record<ErrorCode, string>> = {
  InvalidInput: 'ValidationException',
  NotSupported: 'ValidationException',
  DecryptionFailed: 'AccessDeniedException',
  Throttled: 'ThrottlingException',
  Contention: 'ThrottlingException',
  Unavailable: 'ServiceUnavailable',
  Closed: 'ServiceUnavailable',
};

export function errorReply(error: unknown): Reply {
  const { name, message, details } = asServiceError(error);
  const { status = 400, namespace = SERVICE_NAMESPACE, messageMember = 'message' } = ENVELOPES.get(name) ?? {};
  return { status, body: JSON.stringify({ __type: `${namespace}#${name}`, [messageMember]: message, ...details }) };
}

export function isRefusalOfCaller(error: unknown): boolean {
  return error instanceof ServiceError && REFUSALS_OF_CALLER.includes(error.name);
}

export function writeReply(response: ServerResponse, reply: Reply, requestId: string): void {
  const body = Buffer.from(reply.body);
  // Node takes a flat list of names and text values with the least work.
  response.writeHead(reply.status, [
    'Content-Type',
    reply.contentType ?? 'application/x-amz-json-1.0',
    'Content-Length',
    String(body.length),
    'x-amzn-RequestId',
    requestId,
    'x-amz-crc32',
    String(crc32(body)),
  ]);
  response.end(body);
}

function asServiceError(error: unknown): ServiceError {
  if (error instanceof ServiceError) return error;
  if (error instanceof KeyweaveError) {
    return new ServiceError(NAMES_BY_CODE[error.code] ?? 'InternalServerError', error.message);
  }
  // Nothing says that an unexpected error's message is free of stored values.
  return new ServiceError('InternalServerError', 'Internal server error');
}
