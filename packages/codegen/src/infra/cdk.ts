import type { KeySchemaElement, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import type { AutoScaling } from '@keyweave/core/model/table-settings';
import { block, dataText, list, literal } from '../emit/source-text.ts';
import { camelCase } from '../pull/names.ts';
import { globalWriteScaling, kmsResource, refuseReferences, replicaKey, type TableSpec } from './table-spec.ts';

/** Source text by name. What is absent is left out. */
type Properties = Record<string, string | false | undefined>;

const TYPES = { S: 'STRING', N: 'NUMBER', B: 'BINARY' };

function objectText(properties: Properties): string {
  return block(
    '',
    Object.entries(properties).flatMap(([name, text]) => (text ? `${name}: ${text},` : [])),
  );
}

function listText(elements: readonly string[] = []): string | undefined {
  const lines = elements.map((element) => `${element},`);
  return lines.length > 0 ? block('', lines, '[]') : undefined;
}

function keyProperties({ definition }: TableSpec, schema: readonly KeySchemaElement[]): Properties {
  const side = (name: string, role: string): Properties => {
    const texts = schema.flatMap(({ AttributeName, KeyType }) => {
      const type = definition.AttributeDefinitions.find((each) => each.AttributeName === AttributeName)?.AttributeType;
      return KeyType === role
        ? `{ name: ${literal(AttributeName)}, type: dynamodb.AttributeType.${TYPES[type ?? 'S']} }`
        : [];
    });
    return texts.length > 1 ? { [`${name}s`]: listText(texts) } : { [name]: texts[0] };
  };
  return { ...side('partitionKey', 'HASH'), ...side('sortKey', 'RANGE') };
}

function indexText(
  spec: TableSpec,
  { IndexName, KeySchema, Projection, OnDemandThroughput }: SecondaryIndex,
  local = false,
): string {
  return objectText({
    indexName: literal(IndexName),
    ...keyProperties(spec, local ? KeySchema.slice(1) : KeySchema),
    projectionType: `dynamodb.ProjectionType.${Projection.ProjectionType}`,
    nonKeyAttributes: Projection.NonKeyAttributes && dataText(Projection.NonKeyAttributes),
    ...(!local && spec.definition.ProvisionedThroughput && capacityProperties(spec)),
    maxReadRequestUnits: OnDemandThroughput?.MaxReadRequestUnits?.toString(),
    maxWriteRequestUnits: OnDemandThroughput?.MaxWriteRequestUnits?.toString(),
  });
}

function capacityProperties(spec: TableSpec): Properties {
  const scaled = (range: Required<AutoScaling> | undefined): string | undefined =>
    range &&
    `dynamodb.Capacity.autoscaled({ minCapacity: ${range.min}, maxCapacity: ${range.max}, targetUtilizationPercent: ${range.target} })`;
  return {
    readCapacity:
      scaled(spec.scaling.read) ??
      `dynamodb.Capacity.fixed(${spec.definition.ProvisionedThroughput?.ReadCapacityUnits})`,
    writeCapacity: scaled(globalWriteScaling(spec)),
  };
}

function billingText(spec: TableSpec): string {
  const { ProvisionedThroughput, OnDemandThroughput: caps } = spec.definition;
  if (ProvisionedThroughput) return `dynamodb.Billing.provisioned(${objectText(capacityProperties(spec))})`;
  const limits = { maxReadRequestUnits: caps?.MaxReadRequestUnits, maxWriteRequestUnits: caps?.MaxWriteRequestUnits };
  return `dynamodb.Billing.onDemand(${caps ? dataText(limits) : ''})`;
}

function encryptionText(spec: TableSpec): string | undefined {
  const { id, kmsKey, replicas, definition } = spec;
  if (kmsKey === undefined) return definition.SSESpecification && 'dynamodb.TableEncryptionV2.awsManagedKey()';
  const resource = literal(kmsResource(replicas.length > 0 ? replicaKey(spec) : kmsKey));
  const arnIn = (region: string): string =>
    `Stack.of(scope).formatArn({ service: 'kms', ${region}resource: ${resource} })`;
  const own = kmsKey.startsWith('arn:') && replicas.length === 0 ? literal(kmsKey) : arnIn('');
  const given = [`Key.fromKeyArn(scope, '${id}Key', ${own})`];
  if (replicas.length > 0) given.push(`Object.fromEntries(regions.map((region) => [region, ${arnIn('region, ')}]))`);
  return `dynamodb.TableEncryptionV2.${block(
    'customerManagedKey',
    given.map((each) => `${each},`),
    '()',
  ).replace(' (', '(')}`;
}

function functionText(spec: TableSpec): string {
  const { definition, recoveryDays, replicas, ttlAttribute } = spec;
  const { TableClass, StreamSpecification: stream } = definition;
  const tags = definition.Tags && dataText(definition.Tags.map(({ Key, Value }) => ({ key: Key, value: Value })));
  const recovery = { pointInTimeRecoveryEnabled: !!recoveryDays, recoveryPeriodInDays: recoveryDays || undefined };
  const properties = objectText({
    tableName: literal(definition.TableName),
    ...keyProperties(spec, definition.KeySchema),
    globalSecondaryIndexes: listText(definition.GlobalSecondaryIndexes?.map((index) => indexText(spec, index))),
    localSecondaryIndexes: listText(definition.LocalSecondaryIndexes?.map((index) => indexText(spec, index, true))),
    billing: billingText(spec),
    timeToLiveAttribute: ttlAttribute && literal(ttlAttribute),
    dynamoStream: stream && `dynamodb.StreamViewType.${stream.StreamViewType}`,
    pointInTimeRecoverySpecification: recoveryDays !== undefined && dataText(recovery),
    tableClass: TableClass && `dynamodb.TableClass.${TableClass}`,
    deletionProtection: definition.DeletionProtectionEnabled && 'true',
    encryption: encryptionText(spec),
    tags,
    replicas: replicas.length > 0 && `regions.map((region) => ({ region${tags ? `, tags: ${tags}` : ''} }))`,
    removalPolicy: 'RemovalPolicy.RETAIN',
  });
  const regions = `const regions = ${list(replicas.map(literal))}.filter((region) => region !== Stack.of(scope).region);`;
  const scope = replicas.length > 0 || spec.kmsKey !== undefined ? 'scope' : '_scope';
  return block(`export function ${camelCase(spec.id, '')}Props(${scope}: Construct): dynamodb.TablePropsV2`, [
    ...(replicas.length > 0 ? [regions] : []),
    `return ${properties};`,
  ]);
}

/** A TypeScript module with a function for each table, which gives the properties of its `TableV2`. */
export function cdkModule(specs: readonly TableSpec[]): string {
  refuseReferences(specs);
  const usesStack = specs.some(({ replicas, kmsKey = 'arn:' }) => replicas.length > 0 || !kmsKey.startsWith('arn:'));
  const head = [
    '// Written by `keyweave infra cdk`. Change the model, and write it again.',
    `import { RemovalPolicy${usesStack ? ', Stack' : ''} } from 'aws-cdk-lib';`,
    "import * as dynamodb from 'aws-cdk-lib/aws-dynamodb';",
    ...(specs.some(({ kmsKey }) => kmsKey) ? ["import { Key } from 'aws-cdk-lib/aws-kms';"] : []),
    "import type { Construct } from 'constructs';",
  ];
  return `${[head.join('\n'), ...specs.map(functionText)].join('\n\n')}\n`;
}
