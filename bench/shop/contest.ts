// Prints each contender's median rate. Arguments: a database for Keyweave, one for plain SQL, a folder, dynalite's URL.
import { postgres } from 'keyweave/postgres';
import { median } from '../report.ts';
import { electroShop } from './electrodb.ts';
import { keyweaveShop } from './keyweave.ts';
import { plainSqlShop } from './plain-sql.ts';
import { Traffic } from './traffic.ts';

const ROUNDS = 5;
const WARM_UP_MILLISECONDS = 5000;
const MILLISECONDS = 1000;

const [url = '', plainUrl = '', dataDir = '', dynaliteUrl = ''] = process.argv.slice(1);
const shops = await Promise.all([
  keyweaveShop(postgres({ url })),
  keyweaveShop(postgres({ dataDir })),
  electroShop(dynaliteUrl),
  plainSqlShop(plainUrl),
]);
const contenders = shops.map((shop) => ({ traffic: new Traffic(shop), rates: [] as number[] }));
await Promise.all(contenders.map(({ traffic }) => traffic.fill()));
for (const { traffic } of contenders) await traffic.callsPerSecond(WARM_UP_MILLISECONDS);
for (let round = 0; round < ROUNDS; round++) {
  for (const { traffic, rates } of contenders) rates.push(await traffic.callsPerSecond(MILLISECONDS));
}
for (const shop of shops) await shop.close();
console.log(JSON.stringify(contenders.map(({ rates }) => median(rates))));
