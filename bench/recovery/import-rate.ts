import assert from 'node:assert/strict';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Engine } from 'keyweave';
import { aws } from 'keyweave/aws';
import { figure, median, ratio, table, versionOf } from '../report.ts';
import { countItems, definitionOf, importItems, itemAt, until } from './items.ts';

export const COMPARED_ITEMS = 50_000;
const ROUNDS = 3;
const CONNECTIONS = 16;

/** ImportTable through `keyweave serve`, against the same items sent to dynalite in full batches. */
export async function importRate(keyweaveUrl: string, dynaliteUrl: string): Promise<string> {
  const [keyweave, dynalite] = [aws({ endpoint: keyweaveUrl }), aws({ endpoint: dynaliteUrl })];
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const name = `round${round}`;
    ours.push(await rate(keyweave, name, () => importItems(keyweave, name, COMPARED_ITEMS)));
    await dynalite.send('CreateTable', definitionOf(name));
    await until(
      () => dynalite.send('DescribeTable', { TableName: name }),
      ({ Table }) => Table.TableStatus === 'ACTIVE',
    );
    const bodies = batches(name);
    theirs.push(await rate(dynalite, name, () => sendAll(dynaliteUrl, bodies)));
  }
  await Promise.all([keyweave.close(), dynalite.close()]);
  return table(
    ['Loading a table', 'Items a second'],
    [
      ['Keyweave, ImportTable', figure(median(ours))],
      [`dynalite ${versionOf('dynalite')}, BatchWriteItem`, figure(median(theirs))],
      ['Ratio', ratio(median(ours) / median(theirs))],
    ],
  );
}

async function rate(engine: Engine, name: string, load: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await load();
  const seconds = (performance.now() - started) / 1000;
  assert.equal(await countItems(engine, name), COMPARED_ITEMS);
  return COMPARED_ITEMS / seconds;
}

function batches(name: string): string[] {
  return Array.from({ length: COMPARED_ITEMS / 25 }, (_, batch) => {
    const puts = Array.from({ length: 25 }, (_, offset) => ({ PutRequest: { Item: itemAt(batch * 25 + offset) } }));
    return JSON.stringify({ RequestItems: { [name]: puts } });
  });
}

/** Without the SDK, so that the client takes little from dynalite. It checks only that a signature is there. */
async function sendAll(url: string, bodies: string[]): Promise<void> {
  const agent = new Agent({ keepAlive: true });
  const headers = {
    'content-type': 'application/x-amz-json-1.0',
    'x-amz-target': 'DynamoDB_20120810.BatchWriteItem',
    'x-amz-date': '20300101T000000Z',
    authorization: 'AWS4-HMAC-SHA256 Credential=a, SignedHeaders=b, Signature=c',
  };
  const send = (body: string | undefined): Promise<string> =>
    new Promise((resolve, reject) => {
      request(url, { method: 'POST', agent, headers }, (reply) => resolve(text(reply)))
        .on('error', reject)
        .end(body);
    });
  const sendRemaining = async (): Promise<void> => {
    while (bodies.length > 0) assert.equal(await send(bodies.pop()), '{"UnprocessedItems":{}}');
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, sendRemaining));
  agent.destroy();
}
