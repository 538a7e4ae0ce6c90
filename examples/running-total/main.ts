// A total that a trigger keeps, and that stays exact although every change is delivered twice.
import { defineTrigger } from 'keyweave/triggers';
import { exampleEngine } from '../engine.js';
import { countPayment } from './count-payment.js';
import { createDb } from './db.gen.js';

const db = createDb(await exampleEngine());
await db.push();

const accountId = `account-${Date.now()}`;
await db.Payment.create({ accountId, paymentId: 'p1', cents: 1250 });
await db.Payment.create({ accountId, paymentId: 'p2', cents: 800 });
await db.Payment.create({ accountId, paymentId: 'p3', cents: 99 });
await db.Payment.update({ accountId, paymentId: 'p2' }, { set: { cents: 850 } });
await db.Payment.delete({ accountId, paymentId: 'p3' });

const seen = new Set<string>();
let deliveries = 0;
const totals = defineTrigger(db, 'totals', {
  async Payment(change) {
    deliveries++;
    await countPayment(db, change);
    if (seen.has(change.id)) return;
    seen.add(change.id);
    throw new Error('As if the process had died after its write, before its checkpoint');
  },
});
await totals.drain();

const payments = await db.Payment.query({ accountId }).all();
const total = await db.Total.get({ accountId }, { consistent: true });
console.log(`${seen.size} changes, ${deliveries} deliveries`);
console.log(`Sum of the payments: ${payments.reduce((sum, { cents }) => sum + cents, 0)}`);
console.log(`Running total: ${total?.cents}`);
await db.close();
