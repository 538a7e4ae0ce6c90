import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient, type TranslateConfig } from '@aws-sdk/lib-dynamodb';
import type { Engine, OperationName } from '../engine/engine.ts';
import { ServiceError } from '../engine/service-error.ts';
import type { HttpReply } from './reply.ts';

interface SdkRequest {
  headers: Record<string, string>;
  body: Uint8Array;
}

/** Hides an engine's failure from the SDK, which would resend a write whose outcome is unknown. */
class EngineFailure extends Error {
  readonly failure: unknown;

  constructor(failure: unknown) {
    super('The engine failed.');
    this.failure = failure;
  }
}

/**
 * A lib-dynamodb client that sends its requests to `engine`, in process. Refusals arrive as the SDK's own error
 * classes. The engine stays yours to close.
 *
 * @example
 * const client = documentClient(postgres());
 * await client.send(new GetCommand({ TableName: 'shop', Key: { pk: 'a', sk: 'b' } }));
 */
export function documentClient(engine: Engine, translateConfig?: TranslateConfig): DynamoDBDocumentClient {
  const client = new DynamoDBClient({
    requestHandler: {
      handle: async (request: SdkRequest, options?: { abortSignal?: AbortSignal }) => ({
        response: await answer(engine, request, options?.abortSignal),
      }),
    },
    // Nothing leaves the process. These keep the SDK from looking for settings and credentials, and from signing.
    endpoint: 'http://127.0.0.1',
    region: 'local',
    credentials: { accessKeyId: 'keyweave', secretAccessKey: 'keyweave' },
    signer: { sign: async (request) => request },
    defaultsMode: 'standard',
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    accountIdEndpointMode: 'disabled',
  });
  client.middlewareStack.add(
    (next) => (args) =>
      next(args).catch((error: unknown) => {
        throw error instanceof EngineFailure ? error.failure : error;
      }),
    { name: 'revealEngineFailure', step: 'initialize' },
  );
  return DynamoDBDocumentClient.from(client, translateConfig);
}

async function answer(engine: Engine, request: SdkRequest, signal: AbortSignal | undefined): Promise<HttpReply> {
  const operation = request.headers['x-amz-target']?.split('.')[1] as OperationName;
  const input = JSON.parse(new TextDecoder().decode(request.body));
  try {
    return reply(200, await engine.send(operation, input, { signal }));
  } catch (error) {
    if (!(error instanceof ServiceError)) throw new EngineFailure(error);
    // Never a 5xx, after which the SDK would resend a write.
    return reply(400, {
      ...error.details,
      __type: `com.amazonaws.dynamodb.v20120810#${error.name}`,
      message: error.message,
    });
  }
}

function reply(statusCode: number, body: object): HttpReply {
  return {
    statusCode,
    headers: { 'content-type': 'application/x-amz-json-1.0' },
    body: Buffer.from(JSON.stringify(body)),
  };
}
