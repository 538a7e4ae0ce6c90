import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DELIVERY, type TrackedInput } from './delivery.ts';
import { type HttpReply, metadataOf, parseReply } from './reply.ts';

type Stack = DynamoDBClient['middlewareStack'];

export type SdkClient = Pick<DynamoDBClient, 'config' | 'middlewareStack'>;

interface Arguments {
  input: TrackedInput;
  request?: object;
}

export type Handler = (args: Arguments) => Promise<{ response: HttpReply; output: Record<string, unknown> }>;

interface Context {
  commandName: string;
  endpointV2: { url: URL; headers?: Record<string, string[]> };
}

type Middleware = (next: Handler, context: Context) => Handler;

/**
 * A copy of the client's middleware in which JSON passes straight through, instead of being converted to the SDK's
 * shapes and back. Endpoints, credentials, signing, retries and the user's own middleware stay the SDK's.
 */
export function wireStack(client: SdkClient, service: string): Stack {
  const stack = client.middlewareStack.clone();
  const replace = stack.add as unknown as (middleware: Middleware, options: object) => void;
  replace((next, context) => serialize(service, next, context), {
    name: 'serializerMiddleware',
    step: 'serialize',
    override: true,
  });
  replace(deserializer(client), { name: 'deserializerMiddleware', step: 'deserialize', override: true });
  return stack;
}

function serialize(service: string, next: Handler, context: Context): Handler {
  const target = `${service}.${context.commandName.replace(/Command$/, '')}`;
  return (args) => {
    const { url, headers: endpointHeaders = {} } = context.endpointV2;
    const headers: Record<string, string> = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': target };
    for (const [name, values] of Object.entries(endpointHeaders)) headers[name] = values.join(', ');
    const request = {
      method: 'POST',
      protocol: url.protocol,
      hostname: url.hostname,
      port: url.port === '' ? undefined : Number(url.port),
      path: url.pathname.endsWith('/') ? url.pathname : `${url.pathname}/`,
      query: url.search === '' ? {} : Object.fromEntries(url.searchParams),
      headers,
      body: JSON.stringify(args.input),
    };
    return next({ ...args, request });
  };
}

/** This step is inside the SDK's retry loop, so it sees every attempt. */
function deserializer({ config }: SdkClient): Middleware {
  return (next) => async (args) => {
    const delivery = args.input[DELIVERY];
    delivery.beforeAttempt();
    try {
      const { response } = await next(args);
      const { body = new Uint8Array(0) } = response;
      const output = parseReply(response, body instanceof Uint8Array ? body : await config.streamCollector(body));
      output.$metadata = metadataOf(response);
      return { response, output };
    } catch (error) {
      throw delivery.attemptFailed(error as Error);
    }
  };
}
