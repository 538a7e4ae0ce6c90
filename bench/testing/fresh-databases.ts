// Makes databases as a test file would, and prints what each one cost.
import assert from 'node:assert/strict';
import { testDb } from 'keyweave/testing';
import { createDb } from './db.gen.ts';

export interface Cost {
  elapsed: number;
  cpu: number;
}

const costs: Cost[] = [];
while (costs.length <= Number(process.argv.at(-1))) {
  const [began, before] = [performance.now(), process.cpuUsage()];
  const db = await testDb(createDb);
  const { user, system } = process.cpuUsage(before);
  costs.push({ elapsed: performance.now() - began, cpu: (user + system) / 1000 });
  // This is refused if the last database's item or its unique marker is still there.
  await db.Session.create({ id: 's1', token: 't1', userId: 'u1' });
  assert.equal(await db.Session.byUser({ userId: 'u1' }).count(), 1);
}
console.log(JSON.stringify(costs));
