import { createRequire } from 'node:module';
import { join } from 'node:path';
import { cdkModule } from '@keyweave/codegen/infra/cdk';
import { cloudFormationTemplate } from '@keyweave/codegen/infra/cloudformation';
import { terraformModule } from '@keyweave/codegen/infra/terraform';
import { Project, ROOT, tool } from '../support/project.ts';
import { ODD_TAG, SETTINGS, specsOf } from './models.ts';

const specs = specsOf(SETTINGS, 'dev.');
const template = JSON.parse(JSON.stringify(cloudFormationTemplate(specs)));
const project = new Project();
afterAll(() => project.remove());

describe('the CDK', () => {
  let synthesised;
  const tableNamed = (name) => synthesised.find(({ Properties }) => Properties.TableName === name).Properties;

  beforeAll(async () => {
    const resolve = createRequire(join(ROOT, 'package.json')).resolve;
    const paths = Object.fromEntries(
      ['aws-cdk-lib', 'constructs'].flatMap((name) => {
        const folder = join(resolve(`${name}/package.json`), '..');
        return [
          [name, [folder]],
          [`${name}/*`, [`${folder}/*`]],
        ];
      }),
    );
    const compilerOptions = { strict: true, noUnusedLocals: true, noUnusedParameters: true, skipLibCheck: true };
    project.write({
      'tables.ts': cdkModule(specs),
      'tsconfig.json': JSON.stringify({
        compilerOptions: { ...compilerOptions, module: 'commonjs', types: [], paths },
      }),
      'ours.json': JSON.stringify(template),
      'misspelt.json': JSON.stringify(template).replace('"TableClass"', '"TableKlass"'),
      'app.cjs': `
        const { App, Stack } = require('aws-cdk-lib');
        const { TableV2 } = require('aws-cdk-lib/aws-dynamodb');
        const app = new App({ outdir: 'cdk.out' });
        const stack = new Stack(app, 'Tables', { env: { account: '111122223333', region: 'us-east-1' } });
        for (const [id, props] of Object.entries(require('./tables.js'))) new TableV2(stack, id, props(stack));
        const { CfnInclude } = require('aws-cdk-lib/cloudformation-include');
        const unknown = ['ours', 'misspelt'].map((name) =>
          new CfnInclude(new Stack(app, name), name, { templateFile: name + '.json' }).node
            .findAll()
            .flatMap((resource) => Object.keys(resource.rawOverrides?.Properties ?? {})));
        require('node:fs').writeFileSync('unknown.json', JSON.stringify(unknown));
        app.synth();`,
    });
    await project.run(tool('tsc'));
    await project.run([process.execPath, 'app.cjs'], { NODE_PATH: join(ROOT, 'node_modules') });
    synthesised = Object.values(JSON.parse(project.read('cdk.out/Tables.template.json')).Resources);
  });

  test.each(specs)('synthesises the keys and indexes of $id, and keeps its data', ({ definition }) => {
    const table = tableNamed(definition.TableName);
    const shapes = (indexes) =>
      indexes.map(({ IndexName, KeySchema, Projection }) => [IndexName, KeySchema, Projection]);
    expect(table.KeySchema).toEqual(definition.KeySchema);
    expect(new Set(table.AttributeDefinitions)).toEqual(new Set(definition.AttributeDefinitions));
    expect(shapes(table.GlobalSecondaryIndexes)).toEqual(shapes(definition.GlobalSecondaryIndexes));
    expect(shapes(table.LocalSecondaryIndexes)).toEqual(shapes(definition.LocalSecondaryIndexes));
    expect(table.BillingMode).toBe(definition.BillingMode);
    expect(table.StreamSpecification?.StreamViewType).toBe(definition.StreamSpecification?.StreamViewType);
    expect(table.TimeToLiveSpecification).toEqual({ AttributeName: '_ttl', Enabled: true });
    expect(synthesised.map(({ DeletionPolicy }) => DeletionPolicy)).toEqual(specs.map(() => 'Retain'));
  });

  test('reads the CloudFormation template, and knows each of its properties', () => {
    expect(JSON.parse(project.read('unknown.json'))).toEqual([[], ['Replicas']]);
  });

  test('synthesises the settings of a table in one region', () => {
    expect(tableNamed('dev.capped')).toMatchObject({
      SSESpecification: { SSEEnabled: true },
      WriteOnDemandThroughputSettings: { MaxWriteRequestUnits: 50 },
      Replicas: [{ PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 35 } }],
    });
    const scaling = (MinCapacity, MaxCapacity, TargetValue) => ({
      MinCapacity,
      MaxCapacity,
      TargetTrackingScalingPolicyConfiguration: { TargetValue },
    });
    expect(tableNamed('dev.scaled')).toMatchObject({
      WriteProvisionedThroughputSettings: { WriteCapacityAutoScalingSettings: scaling(3, 30, 70) },
      Replicas: [
        {
          ReadProvisionedThroughputSettings: { ReadCapacityAutoScalingSettings: scaling(2, 20, 50) },
          SSESpecification: { KMSMasterKeyId: SETTINGS.scaled.encryption.kmsKey },
        },
      ],
    });
  });

  test.each(['global', 'global.kept'])('and the CloudFormation template agree on the table %s', (name) => {
    const ours =
      template.Resources[specs.find(({ definition }) => definition.TableName === `dev.${name}`).id].Properties;
    const inHome = (replica) => replica['Fn::If']?.[1] ?? { ...replica, Region: 'us-east-1' };
    const comparable = ({ Replicas, AttributeDefinitions, ...rest }) => ({
      ...rest,
      AttributeDefinitions: new Set(AttributeDefinitions),
      Replicas: Object.fromEntries(
        Replicas.map(({ SSESpecification: key, ...replica }) => [
          replica.Region,
          { ...replica, key: key && /mrk-\w+/.exec(JSON.stringify(key))[0] },
        ]),
      ),
    });
    expect(comparable({ ...ours, Replicas: ours.Replicas.map(inHome) })).toEqual(comparable(tableNamed(`dev.${name}`)));
  });
});

test('CloudFormation gets each setting, and scales the table and each global index', () => {
  expect(template.Resources.ScaledTable).toMatchObject({
    Type: 'AWS::DynamoDB::Table',
    DeletionPolicy: 'Retain',
    UpdateReplacePolicy: 'Retain',
    Properties: {
      TableName: 'dev.scaled',
      ProvisionedThroughput: { ReadCapacityUnits: 2, WriteCapacityUnits: 3 },
      TableClass: 'STANDARD_INFREQUENT_ACCESS',
      DeletionProtectionEnabled: true,
      StreamSpecification: { StreamViewType: 'NEW_IMAGE' },
      TimeToLiveSpecification: { AttributeName: '_ttl', Enabled: true },
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 7 },
      SSESpecification: { SSEEnabled: true, SSEType: 'KMS', KMSMasterKeyId: SETTINGS.scaled.encryption.kmsKey },
      Tags: [{ Key: 'team', Value: 'shop' }, { Key: 'cost center' }],
    },
  });
  const targets = Object.values(template.Resources)
    .filter(({ Type }) => Type.endsWith('ScalableTarget'))
    .map(({ Properties: p }) => `${p.ResourceId['Fn::Sub'].split('}')[1]} ${p.ScalableDimension} ${p.MaxCapacity}`);
  expect(targets).toEqual([
    ' dynamodb:table:ReadCapacityUnits 20',
    ' dynamodb:table:WriteCapacityUnits 30',
    '/index/by-place dynamodb:index:ReadCapacityUnits 20',
    '/index/by-place dynamodb:index:WriteCapacityUnits 30',
    '/index/gsi1 dynamodb:index:ReadCapacityUnits 20',
    '/index/gsi1 dynamodb:index:WriteCapacityUnits 30',
  ]);
});

test('Terraform gets each setting', () => {
  const text = terraformModule(specsOf({ scaled: SETTINGS.scaled })).replace(/\s+/g, ' ');
  for (const wanted of [
    'billing_mode = "PROVISIONED" read_capacity = 2 write_capacity = 3 table_class = "STANDARD_INFREQUENT_ACCESS"',
    'deletion_protection_enabled = true stream_enabled = true stream_view_type = "NEW_IMAGE"',
    'key_schema { attribute_name = "city" key_type = "HASH" } key_schema { attribute_name = "total" key_type = "RANGE" }',
    'ttl { attribute_name = "_ttl" enabled = true } point_in_time_recovery { enabled = true recovery_period_in_days = 7 }',
    'prevent_destroy = true ignore_changes = [read_capacity, write_capacity]',
    'for_each = { "" = "table", "/index/by-place" = "index", "/index/gsi1" = "index" }',
  ])
    expect(text).toContain(wanted);
});

test("the model's text stays text, or is refused where a format cannot escape it", () => {
  expect(terraformModule(specsOf({ odd: { tags: { note: ODD_TAG } } }))).toContain(
    String.raw`"\"a\" \\ $$` + '{b} %%{c}"',
  );
  const reference = specsOf({ odd: { tags: { note: '{{resolve:ssm:name}}' } } });
  for (const write of [cloudFormationTemplate, cdkModule]) expect(() => write(reference)).toThrow('as a reference');
});

test('replicas need a key that each region has', () => {
  const regional = specsOf({ odd: { ...SETTINGS.scaled, stream: true, replicas: ['eu-west-1'] } });
  for (const write of [cloudFormationTemplate, cdkModule, terraformModule])
    expect(() => write(regional)).toThrow('exists in one region only');
});

// The provider is too large for CI. docs/infrastructure.md says how to install it.
const validators = process.env.KEYWEAVE_TEST_VALIDATORS;
(validators ? describe : describe.skip)('the validators in KEYWEAVE_TEST_VALIDATORS', () => {
  test('OpenTofu finds the module valid and formatted', async () => {
    project.write({
      'tables.tf': terraformModule(specsOf({ ...SETTINGS, odd: { tags: { note: ODD_TAG } } })),
      'versions.tf':
        'terraform {\n  required_providers {\n    aws = { source = "registry.terraform.io/hashicorp/aws" }\n  }\n}\n',
    });
    const tofu = (...args) => project.run([`${validators}/bin/tofu`, ...args, '-no-color']);
    await tofu('init', `-plugin-dir=${validators}/plugins`);
    expect(await tofu('validate')).toContain('The configuration is valid.');
    await tofu('fmt', '-check', '-diff');
  }, 600_000);
});
