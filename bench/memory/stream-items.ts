// Writes so many items to a server and reads them back. Prints the process's peak memory in MB after each stage.
import assert from 'node:assert/strict';
import { aws } from 'keyweave/aws';
import { createDb, type Reading } from './db.gen.ts';

const [endpoint, count] = [process.argv.at(-2) as string, Number(process.argv.at(-1))];
const peak = (): number => (process.resourceUsage().maxRSS * 1024) / 1e6;

async function* readings(): AsyncGenerator<Reading> {
  for (let number = 0; number < count; number++)
    yield { sensor: number % 1000, number, takenAt: new Date(number), note: `${number}`.padEnd(200, '.') };
}

const db = createDb(aws({ endpoint }), { tablePrefix: `${count}-` });
await db.push();
const peaks = [peak()];

assert.deepEqual(await db.Reading.putMany(readings()), { written: count });
peaks.push(peak());

let sum = 0;
for await (const { number } of db.Reading.scan()) sum += number;
assert.equal(sum, (count * (count - 1)) / 2);
peaks.push(peak());

await db.close();
console.log(JSON.stringify(peaks));
