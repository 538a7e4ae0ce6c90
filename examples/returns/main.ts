// An access pattern that arrives after the data. The two clients stand for two releases of one program.
import { KeyweaveError } from 'keyweave';
import { exampleEngine } from '../engine.js';
import { createDb as createOldDb } from './before/db.gen.js';
import { createDb } from './db.gen.js';

const rows = [
  ['HarryPotter', '20160630-12928', '2019-07-05', 142.23],
  ['HarryPotter', '20160630-28176', '2019-05-13', 88.3],
  ['Ron', '20170609-25875', '2019-06-28', 116.86],
  ['Ron', '20170609-4177', '2019-07-31', 27.89],
  ['Voldemort', '20170609-17146', '2019-05-11', 114],
  ['Voldemort', '20170609-18618', '2019-06-15', 122.45],
] as const;

const engine = await exampleEngine();

const oldDb = createOldDb(engine);
await oldDb.push();
for (const [userName, orderId, day, amount] of rows) {
  await oldDb.Order.put({ userName, orderId, returnDate: new Date(day), amount });
}

const db = createDb(engine);
const inMay = db.Order.byReturn()
  .gte({ returnDate: new Date('2019-05-01') })
  .lt({ returnDate: new Date('2019-06-01') });

// Until the old items have their keys, the new pattern refuses to give half an answer.
await inMay.all().catch((error: unknown) => {
  if (!(error instanceof KeyweaveError && error.code === 'IndexNotReady')) throw error;
  console.log(`Before push: ${error.code}`);
});

for (const step of (await db.push()).steps) console.log(step);

console.log('Returns in May 2019:');
console.table(await inMay.all());
await db.close();
