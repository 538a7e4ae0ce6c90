import type { Engine } from 'keyweave';
import { aws } from 'keyweave/aws';
import type { Calls, Contender } from './contender.ts';
import { createDb } from './db.gen.ts';

export const contender: Contender = {
  async throughSdk(config) {
    const db = createDb(aws(config));
    await db.push();
    return calls(db);
  },
  alone: (reply) =>
    calls(createDb({ send: async (operation: string) => reply(operation), close: async () => {} } as Engine)),
};

function calls({ Order }: ReturnType<typeof createDb>): Calls {
  return {
    put: (order) => Order.put(order),
    get: (key) => Order.get(key),
    update: (key, set) => Order.update(key, { set }),
    query: (customerId) => Order.query({ customerId }).all(),
  };
}
