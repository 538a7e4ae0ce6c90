import { createWriteStream, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import type { Engine, InputOf, Item } from 'keyweave';

const S3Bucket = 'bench';

export function definitionOf(TableName: string): InputOf<'CreateTable'> {
  return {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
    KeySchema: [
      { AttributeName: 'pk', KeyType: 'HASH' },
      { AttributeName: 'sk', KeyType: 'RANGE' },
    ],
  };
}

/** About 300 bytes. */
export function itemAt(position: number): Item {
  return {
    pk: { S: `CUSTOMER#${(position * 7_919) % 100_003}` },
    sk: { S: `ORDER#${position}` },
    status: { S: position % 3 === 0 ? 'open' : 'shipped' },
    total: { N: `${position % 9_973}.25` },
    gift: { BOOL: position % 7 === 0 },
    note: { S: `order ${position} `.padEnd(230, 'x') },
  };
}

/** One gzipped file of DynamoDB JSON, whose name is its number of items. */
export async function writeItems(directory: string, count: number): Promise<void> {
  function* pages(): Generator<string> {
    for (let start = 0; start < count; start += 1000) {
      yield Array.from({ length: 1000 }, (_, offset) => `${JSON.stringify({ Item: itemAt(start + offset) })}\n`).join(
        '',
      );
    }
  }
  mkdirSync(join(directory, S3Bucket), { recursive: true });
  await pipeline(pages, createGzip(), createWriteStream(join(directory, S3Bucket, `${count}.json.gz`)));
}

export async function until<Result>(ask: () => Promise<Result>, isDone: (result: Result) => boolean): Promise<Result> {
  for (; ; await sleep(25)) {
    const result = await ask();
    if (isDone(result)) return result;
  }
}

/** Imports that file into a new table, and returns the number of items imported. */
export async function importItems(engine: Engine, TableName: string, count: number): Promise<number | undefined> {
  const started = await engine.send('ImportTable', {
    S3BucketSource: { S3Bucket, S3KeyPrefix: `${count}.json.gz` },
    InputFormat: 'DYNAMODB_JSON',
    InputCompressionType: 'GZIP',
    TableCreationParameters: definitionOf(TableName),
  });
  const { ImportArn } = started.ImportTableDescription;
  const describe = async () => (await engine.send('DescribeImport', { ImportArn })).ImportTableDescription;
  return (await until(describe, ({ ImportStatus }) => ImportStatus !== 'IN_PROGRESS')).ImportedItemCount;
}

export async function countItems(engine: Engine, TableName: string): Promise<number> {
  let count = 0;
  let start: Item | undefined;
  do {
    const page = await engine.send('Scan', { TableName, Select: 'COUNT', ...(start && { ExclusiveStartKey: start }) });
    count += page.Count;
    start = page.LastEvaluatedKey;
  } while (start);
  return count;
}
