import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { unzipSync } from 'node:zlib';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { objectOf } from '../validation/attribute-values.ts';
import { malformed } from '../validation/invalid.ts';
import { type Load, overloaded } from './load.ts';

const MAX_BODY_BYTES = 16 * 1024 * 1024;
// Each piece costs some hundred bytes to hold, however small it is.
const FREE_CHUNKS = 256;
const MIN_MEAN_CHUNK_BYTES = 64;
const TARGET = /^DynamoDB(?:Streams)?_20120810\.([A-Z][A-Za-z]{1,63})$/;

/** The operation that a request names. Whether there is such an operation is for the engine to say. */
export function operationOf({ method, headers }: IncomingMessage): string {
  const operation = method === 'POST' ? TARGET.exec(String(headers['x-amz-target']))?.[1] : undefined;
  if (operation !== undefined) return operation;
  throw new ServiceError(
    'UnknownOperationException',
    'Expected a POST with the header X-Amz-Target: DynamoDB_20120810.<Operation>',
  );
}

/**
 * Takes the body's bytes from `load`, for the caller to release. Past a limit it rejects at once, and the rest is thrown
 * away as it comes, so that the sender can read the refusal.
 */
export function readBody(request: IncomingMessage, load: Load): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge();
    const chunks: Buffer[] = [];
    let bytes = 0;
    const giveUp = (error: ServiceError): void => {
      request.removeAllListeners('data');
      load.release(bytes);
      chunks.length = bytes = 0;
      reject(error);
    };
    request.on('data', (chunk: Buffer) => {
      if (bytes + chunk.length > MAX_BODY_BYTES) return giveUp(tooLarge());
      if (chunks.length > FREE_CHUNKS + bytes / MIN_MEAN_CHUNK_BYTES) {
        return giveUp(malformed('The request body came in too many small pieces'));
      }
      if (!load.take(chunk.length)) return giveUp(overloaded());
      bytes += chunk.length;
      chunks.push(chunk);
    });
    request.on('end', () => {
      resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
      chunks.length = bytes = 0;
    });
    request.on('error', () => giveUp(malformed('The request body was cut short')));
  });
}

/** Some SDKs can compress a request. Its signature covers the bytes as they were sent. */
export function decompress({ headers }: IncomingMessage, body: Buffer): Buffer {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return body;
  if (encoding !== 'gzip' && encoding !== 'deflate') throw malformed('Content-Encoding must be gzip or deflate');
  try {
    return unzipSync(body, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE'
      ? tooLarge()
      : malformed(`The request body is not valid ${encoding}`);
  }
}

export function parseBody(body: Buffer): object {
  // Decoding alone would store U+FFFD in place of each bad byte.
  if (!isUtf8(body)) throw malformed('The request body is not valid UTF-8');
  return objectOf(parseJson(body.toString()), 'The request body');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body.
    throw malformed('The request body is not valid JSON');
  }
}

function tooLarge(): ServiceError {
  return new ServiceError('RequestEntityTooLargeException', 'The request body is larger than 16 MB');
}
