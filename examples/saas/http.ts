// The HTTP side: routing, JSON bodies, and Keyweave's error codes as statuses.
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { type ErrorCode, KeyweaveError } from 'keyweave';
import * as z from 'zod';

export interface Call {
  /** The path's second segment, as in `/tasks/:id`. */
  id: string;
  query: URLSearchParams;
  token: string;
  body: unknown;
}

/** Handlers by method and path, such as `'GET /tasks/:id'`. */
export type Routes = Record<string, (call: Call) => Promise<object>>;

export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const MAX_BODY_BYTES = 64 * 1024;

const STATUSES: Partial<Record<ErrorCode, number>> = {
  InvalidInput: 400,
  InvalidCursor: 400,
  NotFound: 404,
  AlreadyExists: 409,
  UniqueViolation: 409,
  ConditionFailed: 409,
  VersionConflict: 412,
  Throttled: 429,
  Contention: 503,
  Unavailable: 503,
};

function asHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof z.ZodError) return new HttpError(400, 'InvalidInput', z.prettifyError(error));
  if (error instanceof KeyweaveError) {
    const status = STATUSES[error.code];
    // A message holds no stored value. `error.details` can, so it is never sent.
    if (status) return new HttpError(status, error.code, error.message);
  }
  console.error(error);
  return new HttpError(500, 'Internal', 'The request failed');
}

async function readBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new HttpError(413, 'TooLarge', `A body can have ${MAX_BODY_BYTES} bytes`);
    chunks.push(chunk);
  }
  try {
    return bytes === 0 ? undefined : JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new HttpError(400, 'InvalidInput', 'The body is not JSON');
  }
}

async function answer(routes: Routes, request: IncomingMessage): Promise<object> {
  const url = new URL(`http://localhost${request.url}`);
  const [, resource, id = '', ...rest] = url.pathname.split('/');
  const route = rest.length === 0 && routes[`${request.method} /${resource}${id && '/:id'}`];
  if (!route) throw new HttpError(404, 'NotFound', 'There is no such route');
  const token = request.headers.authorization?.replace(/^Bearer /, '') ?? '';
  return route({ id, query: url.searchParams, token, body: await readBody(request) });
}

export function httpServer(routes: Routes): Server {
  return createServer(async (request, response) => {
    const [status, body] = await answer(routes, request).then(
      (result) => [200, result] as const,
      (error: unknown) => {
        const { status, code, message } = asHttpError(error);
        return [status, { code, message }] as const;
      },
    );
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
}
