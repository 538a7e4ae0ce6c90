import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { aws } from './index.ts';

/** Where a ListStreams request goes. The handler is a stub, so nothing is sent. */
async function requestOf(open) {
  const requests = [];
  const requestHandler = {
    async handle(request) {
      requests.push(request);
      return { response: { statusCode: 200, headers: {}, body: Buffer.from('{"Streams":[]}') } };
    },
  };
  const engine = open({
    region: 'eu-west-1',
    credentials: { accessKeyId: 'id', secretAccessKey: 'x' },
    requestHandler,
  });
  expect(await engine.send('ListStreams', {})).toEqual({ Streams: [] });
  await engine.close();
  const [{ hostname, port, headers }] = requests;
  expect(headers['x-amz-target']).toBe('DynamoDBStreams_20120810.ListStreams');
  expect(headers.authorization).toMatch(/Credential=id\/\d+\/eu-west-1\/dynamodb\//);
  return port ? `${hostname}:${port}` : hostname;
}

const ON_AWS = 'streams.dynamodb.eu-west-1.amazonaws.com';

test.each([
  [undefined, ON_AWS],
  ['https://dynamodb.eu-west-1.amazonaws.com', ON_AWS],
  ['http://127.0.0.1:8123', '127.0.0.1:8123'],
])('with the endpoint %s, streams are at %s', async (endpoint, host) => {
  const settings = { endpoint, ignoreConfiguredEndpointUrls: true };
  expect(await requestOf((options) => aws({ ...options, ...settings }))).toBe(host);
  expect(await requestOf((options) => aws({ client: new DynamoDBClient({ ...options, ...settings }) }))).toBe(host);
});

test("streams follow DynamoDB's endpoint from the environment", async () => {
  const replaced = jest.replaceProperty(process, 'env', {
    ...process.env,
    AWS_ENDPOINT_URL_DYNAMODB: 'http://127.0.0.1:8124',
  });
  expect(await requestOf(aws).finally(() => replaced.restore())).toBe('127.0.0.1:8124');
});
