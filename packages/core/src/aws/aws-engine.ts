import * as sdk from '@aws-sdk/client-dynamodb';
import type { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import type { Engine, InputOf, OperationName, OutputOf, SendOptions } from '../engine/engine.ts';
import { isStreamOperation } from '../engine/stream-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { Delivery } from './delivery.ts';
import { openStreams, type SdkService } from './streams-client.ts';
import { type Handler, type SdkClient, wireStack } from './wire-stack.ts';

/** The options of the SDK's `DynamoDBClient`, or a client of your own, which Keyweave neither changes nor destroys. */
export type AwsOptions =
  (sdk.DynamoDBClientConfig & { client?: never }) | { client: sdk.DynamoDBClient | DynamoDBDocumentClient };

interface Command {
  resolveMiddleware(stack: unknown, config: unknown, options: { abortSignal: AbortSignal } | undefined): Handler;
}

type Commands = Record<string, (new (input: object) => Command) | undefined>;

/**
 * The engine for Amazon DynamoDB, or any endpoint that speaks its protocol. With no options the SDK finds the region
 * and credentials in its usual places.
 *
 * @example
 * const db = createDb(aws({ region: 'eu-west-1' }));
 */
export function aws(options: AwsOptions = {}): Engine {
  if ('middlewareStack' in options) {
    throw new KeyweaveError('InvalidConfig', 'aws() was given a client as its options. Write aws({ client }).');
  }
  if (!('client' in options)) {
    const client = new sdk.DynamoDBClient({ cacheMiddleware: true, ...options });
    if (options.signer === undefined) reuseSigner(client.config);
    return new AwsEngine(client, describeTarget(options), () => client.destroy());
  }
  // Falling back to the default client could reach another account than the one meant.
  if (typeof options.client?.middlewareStack?.clone !== 'function') {
    throw new KeyweaveError('InvalidConfig', 'aws({ client }) needs a DynamoDBClient or a DynamoDBDocumentClient.');
  }
  const others = Object.keys(options).filter((name) => name !== 'client');
  if (others.length > 0) {
    throw new KeyweaveError(
      'InvalidConfig',
      `aws({ client }) takes no other option. Give ${others.join(', ')} to the client.`,
    );
  }
  return new AwsEngine(options.client as SdkClient, 'the DynamoDB endpoint of the given client', () => undefined);
}

/** The SDK builds an equal signer for each request, at a fifth of its cost. A signer asks for credentials each time. */
function reuseSigner(config: sdk.DynamoDBClientResolvedConfig): void {
  const build = config.signer;
  let signer: Awaited<ReturnType<typeof build>> | undefined;
  config.signer = async (scheme) => {
    signer ??= await build(scheme);
    return signer;
  };
}

/** The SDK settles its endpoint only with the first request, so this says no more than the options do. */
function describeTarget({ endpoint, region }: sdk.DynamoDBClientConfig): string {
  const origin = typeof endpoint === 'string' ? URL.parse(endpoint)?.origin : undefined;
  if (origin !== undefined) return `DynamoDB at ${origin}`;
  return typeof region === 'string' ? `DynamoDB in ${region}` : 'DynamoDB, where the AWS settings point';
}

class AwsEngine implements Engine {
  readonly target: string;
  readonly #dynamoDb: SdkService;
  readonly #release: () => void;
  readonly #handlers = new Map<string, Handler>();
  #streams: Promise<SdkService> | undefined;
  #underWay = 0;
  #onIdle: (() => void) | undefined;
  #closed: Promise<void> | undefined;

  constructor(client: SdkClient, target: string, release: () => void) {
    this.target = target;
    this.#dynamoDb = { client, commands: sdk, target: 'DynamoDB_20120810' };
    this.#release = release;
  }

  async send<Name extends OperationName>(
    operation: Name,
    input: InputOf<Name>,
    options?: SendOptions,
  ): Promise<OutputOf<Name>> {
    options?.signal?.throwIfAborted();
    const service = isStreamOperation(operation) ? await this.#openStreams() : this.#dynamoDb;
    if (this.#closed !== undefined) throw new KeyweaveError('Closed', 'This engine is closed.');
    const handler = this.#handlerFor(service, operation, options?.signal);
    const delivery = new Delivery(operation, input, options);
    this.#underWay += 1;
    try {
      const { $metadata: _, ...output } = (await handler({ input: delivery.input })).output;
      return output as OutputOf<Name>;
    } catch (error) {
      throw delivery.explain(error as Error);
    } finally {
      this.#underWay -= 1;
      if (this.#underWay === 0) this.#onIdle?.();
    }
  }

  close(): Promise<void> {
    this.#closed ??= new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#underWay === 0) resolve();
    }).then(this.#release);
    return this.#closed;
  }

  #openStreams(): Promise<SdkService> {
    this.#streams ??= openStreams(this.#dynamoDb.client);
    return this.#streams;
  }

  #handlerFor(service: SdkService, operation: string, signal: AbortSignal | undefined): Handler {
    // The SDK binds a signal into the handler, so such a handler serves one request.
    if (signal !== undefined || !service.client.config.cacheMiddleware)
      return this.#resolve(service, operation, signal);
    let handler = this.#handlers.get(operation);
    if (handler === undefined) {
      handler = this.#resolve(service, operation, undefined);
      this.#handlers.set(operation, handler);
    }
    return handler;
  }

  #resolve({ client, commands, target }: SdkService, operation: string, abortSignal: AbortSignal | undefined): Handler {
    const SdkCommand = (commands as Commands)[`${operation}Command`];
    if (SdkCommand === undefined) {
      throw new KeyweaveError('NotSupported', `The AWS engine has no operation named ${operation}.`);
    }
    return new SdkCommand({}).resolveMiddleware(
      wireStack(client, target),
      client.config,
      abortSignal && { abortSignal },
    );
  }
}
