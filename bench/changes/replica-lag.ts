import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from 'keyweave';
import { follow } from './follow.ts';
import { measureLag } from './lag.ts';

const TableName = 'global';

/** From the moment a write is sent to one Region until it can be read from the other's stream. */
export async function replicaLag(eu: Engine, us: Engine): Promise<string[]> {
  await eu.send('CreateTable', {
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'N' }],
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
  });
  await eu.send('UpdateTable', { TableName, ReplicaUpdates: [{ Create: { RegionName: 'us' } }] });
  while ((await us.send('DescribeTable', { TableName })).Table.TableStatus !== 'ACTIVE') await sleep(10);
  const nextPage = await follow(us, TableName);
  return measureLag({
    write: (id, note) => eu.send('PutItem', { TableName, Item: { id: { N: `${id}` }, note: { S: note } } }),
    async watch(arrived, signal) {
      while (!signal.aborted) {
        for (const { id } of await nextPage()) arrived(Number(id?.N));
        await sleep(10);
      }
    },
  });
}
