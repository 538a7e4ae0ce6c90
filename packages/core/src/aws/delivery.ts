import { randomUUID } from 'node:crypto';
import type { SendOptions } from '../engine/engine.ts';
import { onlyReads } from '../engine/only-reads.ts';
import { ServiceError } from '../engine/service-error.ts';
import { KeyweaveError } from '../errors.ts';
import { HttpFailure } from './reply.ts';

const TAKES_TOKEN = new Set(['TransactWriteItems', 'ExecuteTransaction']);

export const DELIVERY = Symbol('delivery');

/** An operation's input, carrying its delivery through the SDK's middleware. JSON leaves symbols out. */
export interface TrackedInput {
  [DELIVERY]: Delivery;
  ClientRequestToken?: string;
}

interface NetworkError extends Error {
  code?: unknown;
  syscall?: string;
  errors?: NetworkError[];
}

/** Follows one request over the SDK's attempts, to know whether it may be sent again and what its failure means. */
export class Delivery {
  readonly input: TrackedInput;
  readonly #operation: string;
  readonly #signal: AbortSignal | undefined;
  readonly #isWrite: boolean;
  readonly #mayResend: boolean;
  #attempted = false;
  /** The failure after which the write may or may not have been applied. */
  #doubt: Error | undefined;

  constructor(operation: string, input: object, options: SendOptions | undefined) {
    this.input = { ...input, [DELIVERY]: this };
    this.#operation = operation;
    this.#signal = options?.signal;
    this.#isWrite = !onlyReads(operation, input);
    this.#mayResend = options?.idempotent === true || TAKES_TOKEN.has(operation);
    if (TAKES_TOKEN.has(operation)) this.input.ClientRequestToken ??= randomUUID();
  }

  /** Throws unless the request may go out. This holds whatever retry strategy the client has. */
  beforeAttempt(): void {
    this.#signal?.throwIfAborted();
    if (this.#doubt !== undefined && !this.#mayResend) throw stopRetrying();
    this.#attempted = true;
  }

  /** Returns the error for the SDK's retry strategy to judge. */
  attemptFailed(error: Error): Error {
    if (!this.#isWrite || provablyNotApplied(error)) return error;
    this.#doubt = error;
    return this.#mayResend ? error : stopRetrying();
  }

  /** Puts the error with which the SDK gave up in the terms of `Engine`. */
  explain(error: Error): unknown {
    // A transaction that its token had already applied would have succeeded, so a cancellation settles the doubt.
    if (this.#doubt !== undefined && error.name !== 'TransactionCanceledException') {
      const message = `${this.#operation} may or may not have been applied (${describe(this.#doubt)}). Read to find out.`;
      return new KeyweaveError('OutcomeUnknown', message, { cause: this.#doubt });
    }
    if (this.#signal?.aborted) return this.#signal.reason;
    const options = { cause: error };
    if (error instanceof HttpFailure && error.details !== undefined) {
      return new ServiceError(error.name, error.message, error.details, options);
    }
    if (error.name === 'CredentialsProviderError' || error.name === 'TokenProviderError') {
      return new KeyweaveError('AccessDenied', `Found no usable AWS credentials: ${error.message}`, options);
    }
    if (this.#attempted || neverConnected(error)) {
      return new KeyweaveError(
        'Unavailable',
        `${this.#operation} got no answer from DynamoDB (${describe(error)}).`,
        options,
      );
    }
    return new KeyweaveError('InvalidConfig', `The AWS SDK could not prepare the request: ${error.message}`, options);
  }
}

/** It has no `cause`, because the SDK retries an error whose cause is transient. */
function stopRetrying(): Error {
  return new Error('This write must not be sent again.');
}

function provablyNotApplied(error: Error): boolean {
  if (!(error instanceof HttpFailure)) return neverConnected(error);
  const status = error.$metadata.httpStatusCode;
  // These two say that an earlier attempt, or this one, may still be running.
  if (error.name === 'TransactionInProgressException' || status === 408) return false;
  return status >= 400 && status < 500;
}

function neverConnected(error: NetworkError): boolean {
  // A name with several addresses fails with one error for each.
  if (error.errors !== undefined) return error.errors.every(neverConnected);
  return (
    error.syscall === 'connect' ||
    error.syscall === 'getaddrinfo' ||
    /CERT|^UNABLE_TO_VERIFY/.test(String(error.code)) ||
    (error.name === 'TimeoutError' && error.message.includes('did not establish a connection'))
  );
}

function describe(error: NetworkError): string {
  return error.message || String(error.code ?? error.name);
}
