import type { SecondaryIndex } from '@keyweave/core/engine/table-operations';
import type { AutoScaling } from '@keyweave/core/model/table-settings';
import { pascalCase } from '../pull/names.ts';
import { DIRECTIONS, globalWriteScaling, refuseReferences, replicaKey, type TableSpec } from './table-spec.ts';

type Resource = [logicalId: string, resource: object];

const KEEP_DATA = { DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' };
const HOME = { Ref: 'AWS::Region' };

function recovery({ recoveryDays }: TableSpec): object | undefined {
  if (recoveryDays === undefined) return undefined;
  return { PointInTimeRecoveryEnabled: recoveryDays > 0, RecoveryPeriodInDays: recoveryDays || undefined };
}

function streamAndTtl({ definition: { StreamSpecification }, ttlAttribute }: TableSpec): object {
  return {
    StreamSpecification: StreamSpecification && { StreamViewType: StreamSpecification.StreamViewType },
    TimeToLiveSpecification: ttlAttribute && { AttributeName: ttlAttribute, Enabled: true },
  };
}

function scalingResources({ id, definition, scaling }: TableSpec): Resource[] {
  const indexes = (definition.GlobalSecondaryIndexes ?? []).map(({ IndexName }) => IndexName);
  // An index's name may differ from another's only in what a logical id cannot hold.
  const idOf = (index: string): string =>
    /^[a-z][a-z\d]*$/.test(index) ? pascalCase(index) : `Index${Buffer.from(index).toString('hex').slice(-160)}`;
  return [undefined, ...indexes].flatMap((index) =>
    DIRECTIONS.flatMap((direction): Resource[] => {
      const range = scaling[direction];
      if (!range) return [];
      const kind = pascalCase(direction);
      const name = `${id}${index === undefined ? '' : idOf(index)}${kind}`;
      const target = {
        ServiceNamespace: 'dynamodb',
        ResourceId: { 'Fn::Sub': `table/\${${id}}${index === undefined ? '' : `/index/${index}`}` },
        ScalableDimension: `dynamodb:${index === undefined ? 'table' : 'index'}:${kind}CapacityUnits`,
        MinCapacity: range.min,
        MaxCapacity: range.max,
      };
      const policy = {
        PolicyName: `${name}Scaling`,
        PolicyType: 'TargetTrackingScaling',
        ScalingTargetId: { Ref: `${name}Target` },
        TargetTrackingScalingPolicyConfiguration: {
          TargetValue: range.target,
          PredefinedMetricSpecification: { PredefinedMetricType: `DynamoDB${kind}CapacityUtilization` },
        },
      };
      return [
        [`${name}Target`, { Type: 'AWS::ApplicationAutoScaling::ScalableTarget', Properties: target }],
        [`${name}Scaling`, { Type: 'AWS::ApplicationAutoScaling::ScalingPolicy', Properties: policy }],
      ];
    }),
  );
}

function regionalTable(spec: TableSpec): Resource[] {
  const { SSESpecification, ...definition } = spec.definition;
  const Properties = {
    ...definition,
    ...streamAndTtl(spec),
    SSESpecification: SSESpecification && {
      SSEEnabled: true,
      SSEType: SSESpecification.SSEType,
      KMSMasterKeyId: spec.kmsKey,
    },
    PointInTimeRecoverySpecification: recovery(spec),
  };
  return [[spec.id, { Type: 'AWS::DynamoDB::Table', ...KEEP_DATA, Properties }], ...scalingResources(spec)];
}

function scalingSettings({ min, max, target }: Required<AutoScaling>): object {
  return { MinCapacity: min, MaxCapacity: max, TargetTrackingScalingPolicyConfiguration: { TargetValue: target } };
}

function isElsewhere(region: string): string {
  return `IsOutside${pascalCase(region)}`;
}

/** Writes are set once for all regions, and reads in each. */
function globalTable(spec: TableSpec): Resource {
  const { definition, scaling, kmsKey } = spec;
  const { ProvisionedThroughput: provisioned, OnDemandThroughput: caps = {}, SSESpecification } = definition;
  const writeScaling = globalWriteScaling(spec);
  const { MaxReadRequestUnits, MaxWriteRequestUnits } = caps;
  const writes = {
    WriteProvisionedThroughputSettings: writeScaling && {
      WriteCapacityAutoScalingSettings: scalingSettings(writeScaling),
    },
    WriteOnDemandThroughputSettings: MaxWriteRequestUnits && { MaxWriteRequestUnits },
  };
  const reads = {
    ReadProvisionedThroughputSettings: scaling.read
      ? { ReadCapacityAutoScalingSettings: scalingSettings(scaling.read) }
      : provisioned && { ReadCapacityUnits: provisioned.ReadCapacityUnits },
    ReadOnDemandThroughputSettings: MaxReadRequestUnits && { MaxReadRequestUnits },
  };
  const replica = (Region: unknown, key: string | undefined): object => ({
    Region,
    ...reads,
    GlobalSecondaryIndexes: definition.GlobalSecondaryIndexes?.map(({ IndexName }) => ({ IndexName, ...reads })),
    TableClass: definition.TableClass,
    DeletionProtectionEnabled: definition.DeletionProtectionEnabled,
    PointInTimeRecoverySpecification: recovery(spec),
    SSESpecification: key && { KMSMasterKeyId: key },
    Tags: definition.Tags,
  });
  const key = kmsKey && replicaKey(spec);
  const shapeOf = ({ IndexName, KeySchema, Projection }: SecondaryIndex): object => ({
    IndexName,
    KeySchema,
    Projection,
  });
  const Properties = {
    TableName: definition.TableName,
    KeySchema: definition.KeySchema,
    AttributeDefinitions: definition.AttributeDefinitions,
    BillingMode: definition.BillingMode,
    GlobalSecondaryIndexes: definition.GlobalSecondaryIndexes?.map((index) => ({ ...shapeOf(index), ...writes })),
    LocalSecondaryIndexes: definition.LocalSecondaryIndexes,
    ...writes,
    ...streamAndTtl(spec),
    SSESpecification: SSESpecification && { SSEEnabled: true, SSEType: 'KMS' },
    Replicas: [
      replica(HOME, key),
      ...spec.replicas.map((region) => ({
        'Fn::If': [isElsewhere(region), replica(region, key), { Ref: 'AWS::NoValue' }],
      })),
    ],
  };
  return [spec.id, { Type: 'AWS::DynamoDB::GlobalTable', ...KEEP_DATA, Properties }];
}

export function cloudFormationTemplate(specs: readonly TableSpec[]): object {
  refuseReferences(specs);
  // A model may list the region that it is deployed to among its replicas.
  const conditions = specs
    .flatMap(({ replicas }) => replicas)
    .map((region) => [isElsewhere(region), { 'Fn::Not': [{ 'Fn::Equals': [HOME, region] }] }]);
  const outputs = specs.flatMap(({ id, definition }) =>
    ['Arn', ...(definition.StreamSpecification ? ['StreamArn'] : [])].map((attribute) => [
      id + attribute,
      { Value: { 'Fn::GetAtt': [id, attribute] } },
    ]),
  );
  return {
    AWSTemplateFormatVersion: '2010-09-09',
    Description: 'DynamoDB tables, written by keyweave infra',
    ...(conditions.length > 0 && { Conditions: Object.fromEntries(conditions) }),
    Resources: Object.fromEntries(
      specs.flatMap((spec) => (spec.replicas.length > 0 ? [globalTable(spec)] : regionalTable(spec))),
    ),
    Outputs: Object.fromEntries(outputs),
  };
}
