import type { SdkClient } from './wire-stack.ts';

/** A client, and the module that has its commands. */
export interface SdkService {
  readonly client: SdkClient;
  readonly commands: object;
  /** What the X-Amz-Target header starts with. */
  readonly target: string;
}

const AWS_HOST = /\.(amazonaws\.com(\.cn)?|api\.aws)$/;

/**
 * DynamoDB Streams, as reached with a DynamoDB client's region, credentials and connections, so there is nothing of its
 * own to close. The package is loaded here, on first use.
 */
export async function openStreams({ config }: SdkClient): Promise<SdkService> {
  const commands = await import('@aws-sdk/client-dynamodb-streams');
  const { region, credentials, requestHandler, maxAttempts, useFipsEndpoint, useDualstackEndpoint, logger } = config;
  const client = new commands.DynamoDBStreamsClient({
    ...{ region, credentials, requestHandler, maxAttempts, useFipsEndpoint, useDualstackEndpoint, logger },
    ignoreConfiguredEndpointUrls: config.ignoreConfiguredEndpointUrls,
    endpoint: await sharedEndpoint(config),
    cacheMiddleware: true,
  });
  return { client: client as unknown as SdkClient, commands, target: 'DynamoDBStreams_20120810' };
}

/** AWS has a separate host for streams. Any other server answers both at one address. */
async function sharedEndpoint(config: SdkClient['config']): Promise<string | undefined> {
  const given = await config.endpoint?.();
  const address = given
    ? `${given.protocol}//${given.hostname}${given.port ? `:${given.port}` : ''}${given.path}`
    : config.ignoreConfiguredEndpointUrls
      ? undefined
      : await config.serviceConfiguredEndpoint?.();
  return address === undefined || AWS_HOST.test(new URL(address).hostname) ? undefined : address;
}
