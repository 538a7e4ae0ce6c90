// Prints each case's median milliseconds at its two sizes. The argument is a database's URL.
import { postgres } from 'keyweave/postgres';
import { median } from '../report.ts';
import { CASES, type Case, RUNS } from './cases.ts';

const CHECK_EVERY = 20;
const engine = postgres({ url: process.argv[1] as string });
let tables = 0;

async function newTable(indexes: number): Promise<string> {
  const TableName = `table${++tables}-`;
  const names = Array.from({ length: indexes }, (_, n) => `gsi${n}`);
  const partitionKey = (AttributeName: string) => ({ AttributeName, KeyType: 'HASH' as const });
  const GlobalSecondaryIndexes = names.map((IndexName) => ({
    IndexName,
    KeySchema: [partitionKey(IndexName)],
    Projection: { ProjectionType: 'ALL' as const },
  }));
  await engine.send('CreateTable', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['sk', 'pk', ...names].map((name) => ({
      AttributeName: name,
      AttributeType: name === 'sk' ? 'N' : 'S',
    })),
    KeySchema: [partitionKey('pk'), { AttributeName: 'sk', KeyType: 'RANGE' }],
    ...(indexes > 0 && { GlobalSecondaryIndexes }),
  });
  return TableName;
}

async function time({ prepare, indexes }: Case, size: number): Promise<number> {
  const call = await prepare(engine, await newTable(indexes?.(size) ?? 0), size);
  const samples: number[] = [];
  for (let run = 1; run <= RUNS; run++) {
    const started = performance.now();
    const check = await call(run);
    samples.push(performance.now() - started);
    if (run % CHECK_EVERY === 1) check();
  }
  return median(samples);
}

const results: [usual: number, large: number][] = [];
for (const each of CASES) {
  // The large size goes first, since it warms the code up within a few runs.
  const large = await time(each, 10 * each.size);
  results.push([await time(each, each.size), large]);
}
await engine.close();
console.log(JSON.stringify(results));
