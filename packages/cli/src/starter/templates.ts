export const MANIFEST = `{
  "private": true,
  "type": "module"
}
`;

export const TSCONFIG = `{
  "compilerOptions": {
    "target": "es2023",
    "module": "nodenext",
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`;

export const CONFIG = `import { defineConfig } from 'keyweave';
import { postgres } from 'keyweave/postgres';

export default defineConfig({
  model: './model.ts',
  out: './db.gen.ts',
  // Where \`keyweave push\` creates tables. For DynamoDB, return aws() from 'keyweave/aws'.
  engine: () => postgres(),
});
`;

export const MODEL = `import { defineTable } from 'keyweave';
import * as z from 'zod';

// Run \`npx keyweave generate\` after each change to this file.
export const shop = defineTable('shop');

export const Customer = shop.entity('Customer', {
  schema: z.object({ customerId: z.string(), email: z.email(), name: z.string() }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'PROFILE' },
});

export const Order = shop.entity('Order', {
  schema: z.object({
    customerId: z.string(),
    orderId: z.string(),
    status: z.enum(['open', 'shipped']).default('open'),
    placedAt: z.date(),
    total: z.number(),
  }),
  key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
  indexes: {
    byStatus: { pk: 'STATUS#{status}', sk: '{placedAt}#{orderId}' },
  },
});

export const Account = shop.collection('Account', [Customer, Order]);
`;

// There is no top-level await here, so that the app also runs in a CommonJS project.
export const APP = `import { postgres } from 'keyweave/postgres';
import { createDb } from './db.gen.js';

async function main(): Promise<void> {
  // An embedded PostgreSQL, kept in .keyweave/. For DynamoDB, pass aws() from 'keyweave/aws'.
  const db = createDb(postgres());
  try {
    await db.push();

    await db.Customer.put({ customerId: 'c1', email: 'customer@example.com', name: 'First customer' });
    await db.Order.put({ customerId: 'c1', orderId: 'o1', placedAt: new Date(), total: 42.5 });

    console.log('Open orders:', await db.Order.byStatus({ status: 'open' }).all());
    console.log('Account:', await db.Account({ customerId: 'c1' }).all());
  } finally {
    await db.close();
  }
}

void main();
`;
