import { defineTable } from 'keyweave';
import { testEngine } from 'keyweave/testing';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';

const table = defineTable('notes');
table.entity('Note', {
  schema: z.object({ folder: z.string().default('f'), id: z.int(), text: z.string().default('') }),
  key: { pk: 'F#{folder}', sk: 'N#{id}' },
  indexes: { byText: { pk: 'ALL', sk: '{text}', when: { folder: 'indexed' } } },
});
export const { createDb } = generateClient({ table });

export const keyOf = (id) => ({ folder: 'f', id });

/**
 * A client through `wrap`, and one that goes around it. `sent` lists what the wrapper passes on, and a test can set
 * `network.handle` to delay or refuse that.
 */
export async function behind(wrap) {
  const store = testEngine();
  const direct = createDb(store);
  await direct.push();
  const sent = [];
  const network = { handle: (_request, pass) => pass() };
  const engine = wrap({
    async send(operation, input, options) {
      sent.push({ operation, input });
      return network.handle({ operation, input }, () => store.send(operation, input, options));
    },
    close: async () => {},
  });
  const count = (operation) => sent.filter((request) => request.operation === operation).length;
  return { db: createDb(engine), direct, engine, network, sent, count };
}

/** A promise that the test settles. */
export function gate() {
  let open: () => void;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
