import { invalidInput } from '@keyweave/core/errors';
import { kmsResource, replicaKey, type TableSpec } from './table-spec.ts';

/** What the holder of a policy does. Each of the last three includes reading. */
export const ROLES = ['read', 'app', 'push', 'triggers'] as const;

export type Role = (typeof ROLES)[number];

export interface PolicyOptions {
  readonly roles?: readonly Role[] | undefined;
  readonly region?: string | undefined;
  readonly account?: string | undefined;
}

interface Statement {
  Sid: string;
  Effect: 'Allow';
  Action: string[];
  Resource: string[];
  Condition?: object;
}

// IAM has no actions for transactions: each of their parts is checked as the single request would be.
const READS = ['GetItem', 'BatchGetItem', 'Query', 'Scan'];
const WRITES = ['PutItem', 'UpdateItem', 'DeleteItem', 'ConditionCheckItem'];
const STREAM_READS = ['DescribeStream', 'GetShardIterator', 'GetRecords'];
const TRIGGER_STATE = ['CreateTable', 'DescribeTable', 'GetItem', 'Query', 'PutItem', 'UpdateItem', 'DeleteItem'];

function pushActions({ definition, ttlAttribute, recoveryDays, replicas }: TableSpec): string[] {
  return [
    // A backfill sends its updates in batches of statements.
    ...['CreateTable', 'DescribeTable', 'UpdateTable', 'PartiQLUpdate'],
    ...(ttlAttribute === undefined ? [] : ['DescribeTimeToLive', 'UpdateTimeToLive']),
    ...(recoveryDays === undefined ? [] : ['DescribeContinuousBackups', 'UpdateContinuousBackups']),
    ...(definition.Tags ? ['ListTagsOfResource', 'TagResource'] : []),
    ...(replicas.length > 0 ? ['CreateTableReplica'] : []),
  ];
}

function partitionOf(region: string): string {
  return region.startsWith('cn-') ? 'aws-cn' : region.startsWith('us-gov-') ? 'aws-us-gov' : 'aws';
}

function statementsOf(spec: TableSpec, { roles = ['app'], region = '*', account = '*' }: PolicyOptions): Statement[] {
  const { id, definition, kmsKey, replicas } = spec;
  const regions = region === '*' ? [region] : [...new Set([region, ...replicas])];
  const arns = (service: string, ...paths: string[]): string[] =>
    regions.flatMap((each) => paths.map((path) => `arn:${partitionOf(each)}:${service}:${each}:${account}:${path}`));
  const allow = (name: string, actions: readonly string[], ...paths: string[]): Statement => ({
    Sid: id + name,
    Effect: 'Allow',
    Action: [...new Set(actions)].map((action) => `dynamodb:${action}`),
    Resource: arns('dynamodb', ...paths.map((path) => `table/${definition.TableName}${path}`)),
  });
  const has = (role: Role): boolean => roles.includes(role);
  const hasTriggers = has('triggers') && definition.StreamSpecification !== undefined;
  const indexes = [...(definition.GlobalSecondaryIndexes ?? []), ...(definition.LocalSecondaryIndexes ?? [])];
  const own = [
    ...READS,
    ...(has('app') || has('push') ? WRITES : []),
    ...((has('app') && spec.isBatched) || (has('push') && replicas.length > 0) ? ['BatchWriteItem'] : []),
    ...(has('push') ? pushActions(spec) : []),
    ...(hasTriggers ? ['DescribeTable'] : []),
  ];
  const statements = [allow('', own, '')];
  if (indexes.length > 0)
    statements.push(allow('Indexes', ['Query'], ...indexes.map((each) => `/index/${each.IndexName}`)));
  if (hasTriggers)
    statements.push(allow('Stream', STREAM_READS, '/stream/*'), allow('Triggers', TRIGGER_STATE, '.triggers'));
  if (kmsKey === undefined) return statements;

  const resource = kmsResource(replicas.length > 0 ? replicaKey(spec) : kmsKey);
  // A policy names a key, never an alias, so an alias becomes a condition.
  const isAlias = resource.startsWith('alias/');
  const isOwnArn = kmsKey.startsWith('arn:') && replicas.length === 0;
  const key: Statement = {
    Sid: `${id}Key`,
    Effect: 'Allow',
    Action: ['kms:Decrypt', ...(has('push') ? ['kms:DescribeKey', 'kms:CreateGrant'] : [])],
    Resource: isAlias ? arns('kms', 'key/*') : isOwnArn ? [kmsKey] : arns('kms', resource),
    Condition: {
      StringLike: { 'kms:ViaService': 'dynamodb.*.amazonaws.com' },
      ...(isAlias && { 'ForAnyValue:StringEquals': { 'kms:ResourceAliases': resource } }),
    },
  };
  return [...statements, key];
}

/** A policy that names the model's tables and indexes, and only the actions that the roles send to them. */
export function iamPolicy(specs: readonly TableSpec[], options: PolicyOptions = {}): object {
  const { region, account, roles } = options;
  if (region !== undefined && !/^[a-z][a-z\d-]*$/.test(region))
    throw invalidInput('--region is a name such as eu-west-1');
  if (account !== undefined && !/^\d{12}$/.test(account)) throw invalidInput('--account is a number of 12 digits');
  const odd = specs
    .flatMap(({ definition, kmsKey = '' }) => [definition.TableName, kmsKey])
    .find((name) => /[*?$]/.test(name));
  if (odd !== undefined)
    throw invalidInput(`"${odd}" holds a sign that a policy would read as a wildcard or a variable`);
  if (roles?.includes('triggers') && !specs.some(({ definition }) => definition.StreamSpecification))
    throw invalidInput('No table of the model has a `stream`, so it can have no triggers');
  return { Version: '2012-10-17', Statement: specs.flatMap((spec) => statementsOf(spec, options)) };
}
