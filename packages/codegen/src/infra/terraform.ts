import type { OnDemandThroughput, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { pascalCase } from '../pull/names.ts';
import { Expression, hclBlock, quoted, type Value } from './hcl.ts';
import { DIRECTIONS, type Direction, globalWriteScaling, replicaKey, type TableSpec } from './table-spec.ts';

function labelOf({ id }: TableSpec): string {
  return id.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
}

function scalingOf(spec: TableSpec, direction: Direction): TableSpec['scaling'][Direction] {
  return direction === 'write' && spec.replicas.length > 0 ? globalWriteScaling(spec) : spec.scaling[direction];
}

function capacity({ definition: { ProvisionedThroughput: units } }: TableSpec): Record<string, Value> {
  return { read_capacity: units?.ReadCapacityUnits, write_capacity: units?.WriteCapacityUnits };
}

function capsBlock(caps: OnDemandThroughput | undefined): string | undefined {
  const limits = {
    max_read_request_units: caps?.MaxReadRequestUnits,
    max_write_request_units: caps?.MaxWriteRequestUnits,
  };
  return caps && hclBlock('on_demand_throughput', limits);
}

function projection({ IndexName, Projection }: SecondaryIndex): Record<string, Value> {
  return {
    name: IndexName,
    projection_type: Projection.ProjectionType,
    non_key_attributes: Projection.NonKeyAttributes,
  };
}

function indexBlocks(spec: TableSpec): string[] {
  const { GlobalSecondaryIndexes: global = [], LocalSecondaryIndexes: local = [] } = spec.definition;
  return [
    ...global.map((index) =>
      hclBlock('global_secondary_index', { ...projection(index), ...capacity(spec) }, [
        ...index.KeySchema.map((key) =>
          hclBlock('key_schema', { attribute_name: key.AttributeName, key_type: key.KeyType }),
        ),
        capsBlock(index.OnDemandThroughput),
      ]),
    ),
    ...local.map((index) =>
      hclBlock('local_secondary_index', { ...projection(index), range_key: index.KeySchema[1]?.AttributeName }),
    ),
  ];
}

/** A model may list the region that it is deployed to among its replicas. */
function otherRegions(spec: TableSpec): Expression {
  return new Expression(
    `setsubtract([${spec.replicas.map(quoted).join(', ')}], [data.aws_region.${labelOf(spec)}.region])`,
  );
}

function dataBlocks(spec: TableSpec): string[] {
  const [label, isGlobal] = [labelOf(spec), spec.replicas.length > 0];
  const region = isGlobal ? [`data "aws_region" "${label}" {}`] : [];
  if (spec.kmsKey === undefined) return region;
  const key_id = isGlobal ? replicaKey(spec) : spec.kmsKey;
  const elsewhere = { for_each: otherRegions(spec), region: new Expression('each.key'), key_id };
  return [
    ...region,
    hclBlock(`data "aws_kms_key" "${label}"`, { key_id }),
    ...(isGlobal ? [hclBlock(`data "aws_kms_key" "${label}_replica"`, elsewhere)] : []),
  ];
}

function tableBlock(spec: TableSpec): string {
  const { definition, recoveryDays, ttlAttribute, kmsKey } = spec;
  const label = labelOf(spec);
  const keyArn = (name: string): Expression | undefined =>
    kmsKey === undefined ? undefined : new Expression(`data.aws_kms_key.${name}.arn`);
  const scaled = DIRECTIONS.filter((direction) => scalingOf(spec, direction)).map((each) => `${each}_capacity`);
  const replica = {
    region_name: new Expression('replica.value'),
    kms_key_arn: keyArn(`${label}_replica[replica.value]`),
    point_in_time_recovery: recoveryDays === undefined ? undefined : recoveryDays > 0,
    deletion_protection_enabled: definition.DeletionProtectionEnabled,
    propagate_tags: true,
  };
  const attributes = {
    name: definition.TableName,
    hash_key: definition.KeySchema[0]?.AttributeName,
    range_key: definition.KeySchema[1]?.AttributeName,
    billing_mode: definition.BillingMode,
    ...capacity(spec),
    table_class: definition.TableClass,
    deletion_protection_enabled: definition.DeletionProtectionEnabled,
    stream_enabled: definition.StreamSpecification?.StreamEnabled,
    stream_view_type: definition.StreamSpecification?.StreamViewType,
    tags: definition.Tags && new Map(definition.Tags.map(({ Key, Value }) => [Key, Value])),
  };
  return hclBlock(`resource "aws_dynamodb_table" "${label}"`, attributes, [
    ...definition.AttributeDefinitions.map((each) =>
      hclBlock('attribute', { name: each.AttributeName, type: each.AttributeType }),
    ),
    ...indexBlocks(spec),
    capsBlock(definition.OnDemandThroughput),
    ttlAttribute && hclBlock('ttl', { attribute_name: ttlAttribute, enabled: true }),
    recoveryDays !== undefined &&
      hclBlock('point_in_time_recovery', {
        enabled: recoveryDays > 0,
        recovery_period_in_days: recoveryDays || undefined,
      }),
    definition.SSESpecification && hclBlock('server_side_encryption', { enabled: true, kms_key_arn: keyArn(label) }),
    spec.replicas.length > 0 &&
      hclBlock('dynamic "replica"', { for_each: otherRegions(spec) }, [hclBlock('content', replica)]),
    hclBlock('lifecycle', {
      prevent_destroy: true,
      ignore_changes: scaled.length > 0 ? new Expression(`[${scaled.join(', ')}]`) : undefined,
    }),
  ]);
}

/** One target and one policy for the table, and for each global index. */
function scalingBlocks(spec: TableSpec, direction: Direction): string[] {
  const range = scalingOf(spec, direction);
  if (!range) return [];
  const [label, kind] = [`${labelOf(spec)}_${direction}`, pascalCase(direction)];
  const paths = (spec.definition.GlobalSecondaryIndexes ?? []).map(
    ({ IndexName }) => [`/index/${IndexName}`, 'index'] as const,
  );
  const target = {
    for_each: new Map([['', 'table'], ...paths]),
    service_namespace: 'dynamodb',
    resource_id: new Expression(`"table/\${aws_dynamodb_table.${labelOf(spec)}.name}\${each.key}"`),
    scalable_dimension: new Expression(`"dynamodb:\${each.value}:${kind}CapacityUnits"`),
    min_capacity: range.min,
    max_capacity: range.max,
  };
  const policy = {
    for_each: new Expression(`aws_appautoscaling_target.${label}`),
    name: new Expression(`"DynamoDB${kind}CapacityUtilization:\${each.value.resource_id}"`),
    policy_type: 'TargetTrackingScaling',
    service_namespace: 'dynamodb',
    resource_id: new Expression('each.value.resource_id'),
    scalable_dimension: new Expression('each.value.scalable_dimension'),
  };
  const metric = hclBlock('predefined_metric_specification', {
    predefined_metric_type: `DynamoDB${kind}CapacityUtilization`,
  });
  return [
    hclBlock(`resource "aws_appautoscaling_target" "${label}"`, target),
    hclBlock(`resource "aws_appautoscaling_policy" "${label}"`, policy, [
      hclBlock('target_tracking_scaling_policy_configuration', { target_value: range.target }, [metric]),
    ]),
  ];
}

/** Resources for version 6 of the AWS provider, to put beside a configuration that sets it up. */
export function terraformModule(specs: readonly TableSpec[]): string {
  const blocks = specs.flatMap((spec) => [
    ...dataBlocks(spec),
    tableBlock(spec),
    ...DIRECTIONS.flatMap((direction) => scalingBlocks(spec, direction)),
  ]);
  return `# Written by \`keyweave infra terraform\`. Change the model, and write it again.\n\n${blocks.join('\n\n')}\n`;
}
