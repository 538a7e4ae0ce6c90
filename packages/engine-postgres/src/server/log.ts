import { ServiceError } from '@keyweave/core/engine/service-error';
import { KeyweaveError } from '@keyweave/core/errors';

/** One request, as the log has it. It never holds an item's values, a statement, a signature or a secret. */
export interface LogEntry {
  time: string;
  /** `error`: the server failed. `warn`: it refused the caller. `info`: any other request. */
  level: 'info' | 'warn' | 'error';
  /** The reply's `x-amzn-RequestId`. */
  requestId?: string;
  operation?: string | undefined;
  status?: number;
  ms?: number;
  remote?: string | undefined;
  /** Only once its signature has been verified. */
  accessKeyId?: string | undefined;
  /** The error's type. */
  error?: string;
  /** Only of Keyweave's own errors. DynamoDB's messages can quote a request's values. */
  message?: string;
  /** Where an unexpected error was thrown. */
  stack?: string[] | undefined;
}

export function describeError(error: unknown): Pick<LogEntry, 'error' | 'message' | 'stack'> {
  if (error instanceof ServiceError) return { error: error.name };
  if (error instanceof KeyweaveError) return { error: error.code, message: error.message };
  const { name = 'Error', message = '', stack = '' } = Object(error) as Partial<Error>;
  // The message comes first, and a line of it can look like a frame.
  const start = stack.indexOf(message);
  return {
    error: name,
    stack: start < 0 ? undefined : (stack.slice(start + message.length).match(/(?<=^ +at ).*/gm) ?? []),
  };
}
