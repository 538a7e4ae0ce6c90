// One cold start of the bundle beside this file. It prints the milliseconds of CPU that each step took.
import assert from 'node:assert/strict';
import { DynamoDBClient, GetItemCommand } from '@aws-sdk/client-dynamodb';
import '@aws-sdk/util-dynamodb';
import 'zod';

const keys = [];
const requestHandler = {
  async handle({ body }) {
    keys.push(JSON.parse(typeof body === 'string' ? body : new TextDecoder().decode(body)).Key);
    return { response: { statusCode: 200, headers: {}, body: Buffer.from('{}') } };
  },
};
const client = new DynamoDBClient({ endpoint: 'http://127.0.0.1:9', requestHandler });
// The SDK's own first request is slow, whichever library sends it.
await client.send(new GetItemCommand({ TableName: 'shop', Key: {} }));
// What loading the SDK left to collect and to compile must not fall on either library.
globalThis.gc();
await new Promise((resolve) => setTimeout(resolve, 50));

const milliseconds = ({ user, system }) => (user + system) / 1000;
const before = process.cpuUsage();
const get = (await import('./out/client.js')).open(client);
const opened = milliseconds(process.cpuUsage(before));
const answer = await get();
const firstGet = milliseconds(process.cpuUsage(before)) - opened;

assert.equal(answer, undefined);
assert.deepEqual(keys[1], { pk: { S: 'CUSTOMER#c1' }, sk: { S: 'ORDER0#o1' } });
const schemas = globalThis.usedByZod ? milliseconds(globalThis.usedByZod) : 0;
console.log(JSON.stringify({ start: opened - schemas, schemas, firstGet }));
