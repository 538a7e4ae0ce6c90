import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { postgres, serve } from 'keyweave/postgres';
import { Project } from '../support/project.ts';

const AWS = '/usr/bin/aws';
const PYTHON = '/usr/bin/python3';
const TIMEOUT_MS = 180_000;
const key = { accessKeyId: 'tester', secretAccessKey: 'made-up-for-this-test', access: 'read-write' };

const BOTO3_PROGRAM = `
import json, sys, boto3
from boto3.dynamodb.conditions import Key
dynamodb = boto3.resource('dynamodb', endpoint_url=sys.argv[1])
table = dynamodb.create_table(
    TableName='boto', BillingMode='PAY_PER_REQUEST',
    KeySchema=[{'AttributeName': 'pk', 'KeyType': 'HASH'}],
    AttributeDefinitions=[{'AttributeName': 'pk', 'AttributeType': 'S'}])
table.wait_until_exists()
table.put_item(Item={'pk': 'é', 'n': 1, '__proto__': {'constructor': 'data'}})
dynamodb.meta.client.transact_write_items(TransactItems=[
    {'Update': {'TableName': 'boto', 'Key': {'pk': 'é'}, 'UpdateExpression': 'ADD n :n', 'ExpressionAttributeValues': {':n': 2}}}])
print(json.dumps(table.query(KeyConditionExpression=Key('pk').eq('é'))['Items'], default=int, sort_keys=True))
`;

let project: Project;
let engine: ReturnType<typeof postgres>;
let server: Awaited<ReturnType<typeof serve>>;

beforeAll(async () => {
  project = new Project();
  engine = postgres({ memory: true });
  server = await serve(engine, { port: 0, keys: [key] });
  await engine.send('ListTables', {});
}, TIMEOUT_MS);

afterAll(async () => {
  await project.remove();
  await server.close();
  await engine.close();
});

/** In CI a missing client fails its test. */
function testWith(debianPackage, isInstalled, name, body) {
  if (isInstalled || process.env.CI) return test(name, body, TIMEOUT_MS);
  process.stderr.write(`Skipped "${name}": install the Debian package ${debianPackage} to run it.\n`);
  return test.skip(name, body);
}

function run(command) {
  return project.run(command, {
    AWS_ACCESS_KEY_ID: key.accessKeyId,
    AWS_SECRET_ACCESS_KEY: key.secretAccessKey,
    AWS_DEFAULT_REGION: 'us-east-1',
    AWS_CONFIG_FILE: project.path('none'),
    AWS_SHARED_CREDENTIALS_FILE: project.path('none'),
    no_proxy: '127.0.0.1',
  });
}

testWith('awscli', existsSync(AWS), 'the AWS CLI creates a table, writes, transacts and queries', async () => {
  const aws = (command, input) =>
    run([AWS, 'dynamodb', command, '--endpoint-url', server.url, '--cli-input-json', JSON.stringify(input)]);
  const TableName = 'cli';
  const pk = { S: 'a' };
  await aws('create-table', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: [{ AttributeName: 'pk', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'pk', AttributeType: 'S' }],
  });
  await aws('put-item', { TableName, Item: { pk, n: { N: '1' } } });
  const Update = { TableName, Key: { pk }, UpdateExpression: 'SET n = n + n' };
  await aws('transact-write-items', { TransactItems: [{ Update }] });
  const query = { TableName, KeyConditionExpression: 'pk = :pk', ExpressionAttributeValues: { ':pk': pk } };
  expect(JSON.parse(await aws('query', query)).Items).toEqual([{ pk, n: { N: '2' } }]);
});

const hasBoto3 = spawnSync(PYTHON, ['-c', 'import boto3']).status === 0;

testWith('python3-boto3', hasBoto3, 'boto3 creates a table, writes, transacts and queries', async () => {
  const output = await run([PYTHON, '-c', BOTO3_PROGRAM, server.url]);
  expect(output.trim()).toBe('[{"__proto__": {"constructor": "data"}, "n": 3, "pk": "\\u00e9"}]');
});
