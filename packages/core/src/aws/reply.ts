import type { ServiceErrorDetails } from '../engine/service-error.ts';

export interface HttpReply {
  statusCode: number;
  headers: Record<string, string>;
  body?: unknown;
}

export interface ReplyMetadata {
  httpStatusCode: number;
  requestId: string | undefined;
}

interface ErrorBody extends ServiceErrorDetails {
  __type?: string;
  message?: string;
  Message?: string;
}

/** A reply other than success, in the shape by which the SDK decides on retries and corrects clock skew. */
export class HttpFailure extends Error {
  readonly $metadata: ReplyMetadata;
  declare readonly $response: HttpReply;
  declare readonly $retryable?: object;
  /** Undefined when the reply is not DynamoDB's own, such as a proxy's error page. */
  readonly details: ServiceErrorDetails | undefined;

  constructor(reply: HttpReply, body: ErrorBody = {}) {
    const { __type: type, message, Message, ...details } = body;
    const name = typeof type === 'string' ? type.slice(type.indexOf('#') + 1) : undefined;
    super(name === undefined ? `HTTP ${reply.statusCode}, not in DynamoDB's format` : (message ?? Message ?? name));
    this.name = name ?? 'HttpFailure';
    this.details = name === undefined ? undefined : details;
    this.$metadata = metadataOf(reply);
    Object.defineProperty(this, '$response', { value: reply });
    // The one error that the SDK retries by its declaration, not by its name or status.
    if (name === 'ReplicatedWriteConflictException') this.$retryable = {};
  }
}

export function metadataOf(reply: HttpReply): ReplyMetadata {
  return { httpStatusCode: reply.statusCode, requestId: reply.headers['x-amzn-requestid'] };
}

/** Returns the output in a successful reply, and throws an `HttpFailure` for any other. */
export function parseReply(reply: HttpReply, bytes: Uint8Array): Record<string, unknown> {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
  let body: Record<string, unknown>;
  try {
    // Operations with no output, such as TagResource, answer with no body.
    body = JSON.parse(text || '{}');
  } catch {
    // The parser's own message would quote stored values.
    throw new HttpFailure(reply);
  }
  if (typeof body !== 'object' || body === null) throw new HttpFailure(reply);
  if (reply.statusCode !== 200) throw new HttpFailure(reply, body);
  return body;
}
