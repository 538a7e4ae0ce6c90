import { startConsole } from '@keyweave/console';
import { createDb as createOldDb } from '../../examples/migration/before/db.gen.ts';
import { createDb } from '../../examples/migration/db.gen.ts';
import { call, startShop } from './fixture.ts';

test('items of an older shape, under their former keys, can be edited and deleted', async () => {
  const { engine, close } = await startShop();
  const db = createDb(engine);
  const running = await startConsole({ engine, port: 0, loadModel: async () => ({ db, outline: [] }) });
  try {
    const old = createOldDb(engine);
    await old.push();
    await old.Order.putMany(['1', '2'].map((orderId) => ({ customerId: 'c', orderId, status: 'open', qty: 3 })));
    const { rows } = await call(running, 'readPage', { table: 'ledger', limit: 5 });
    const [first, second] = rows.map(({ key }) => ({ table: 'ledger', key }));

    const { stored: seen, values } = await call(running, 'openItem', first);
    expect(values.quantity).toEqual({ N: '3' });
    const key = await call(running, 'editItem', { ...first, seen, set: { quantity: { N: '4' } }, remove: [] });
    expect((await call(running, 'openItem', { ...first, key })).values.quantity).toEqual({ N: '4' });
    await call(running, 'deleteItem', second);
    expect((await call(running, 'readPage', { table: 'ledger', limit: 5 })).rows).toMatchObject([
      { item: { sk: { S: 'ORDER#1' }, quantity: { N: '4' } } },
    ]);
  } finally {
    await running.close();
    await close();
  }
});
