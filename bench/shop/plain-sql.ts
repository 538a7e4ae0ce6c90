import pg from 'pg';
import { type Shop, withDate } from './shop.ts';

const SCHEMA = `
  create table items (pk text collate "C", sk text collate "C", kind text not null, doc jsonb not null, primary key (pk, sk));
  create index on items ((doc ->> 'email')) where kind = 'customer';
  create index on items ((doc ->> 'status'), (doc ->> 'placedAt'), (doc ->> 'orderId')) where kind = 'order';
  create index on items (pk, ((doc ->> 'total')::numeric)) where kind = 'order';
  create index on items (pk, (doc ->> 'placedAt')) where kind = 'order' and doc ->> 'status' = 'open';
  create index on items ((doc ->> 'sku'), sk) where kind = 'line'`;

const STATEMENTS = {
  customer: `select doc from items where pk = $1 and sk = 'PROFILE'`,
  byEmail: `select doc from items where kind = 'customer' and doc ->> 'email' = $1 limit 1`,
  account: `select doc from items where pk = $1 and kind <> 'line' order by sk`,
  shipped: `
    select doc from items where kind = 'order' and doc ->> 'status' = 'shipped'
    order by doc ->> 'placedAt', doc ->> 'orderId' limit $1`,
  create: 'insert into items values ($1, $2, $3, $4)',
  ship: `update items set doc = doc || '{"status": "shipped"}' where pk = $1 and sk = $2 returning doc`,
};

/** The shop with no library: a `jsonb` table with an index for each pattern, and one prepared statement a call. */
export async function plainSqlShop(connectionString: string): Promise<Shop> {
  const pool = new pg.Pool({ connectionString });
  await pool.query(SCHEMA);
  const docs = async (name: keyof typeof STATEMENTS, ...values: unknown[]) =>
    (await pool.query({ name, text: STATEMENTS[name], values })).rows.map((row) => row.doc);
  const create = async <Doc extends { customerId: string }>(sk: string, kind: string, doc: Doc): Promise<Doc> => {
    await docs('create', doc.customerId, sk, kind, doc);
    return doc;
  };
  return {
    getCustomer: async (customerId) => (await docs('customer', customerId))[0],
    customerByEmail: async (email) => (await docs('byEmail', email))[0],
    async account(customerId) {
      const found = await docs('account', customerId);
      return { Customer: found.filter((doc) => !doc.orderId), Order: found.filter((doc) => doc.orderId).map(withDate) };
    },
    oldestShipped: async (limit) => (await docs('shipped', limit)).map(withDate),
    createCustomer: (customer) => create('PROFILE', 'customer', customer),
    createOrder: (order) => create(`ORDER#${order.orderId}`, 'order', order),
    createLine: (line) => create(`ORDER#${line.orderId}#LINE#${line.position}`, 'line', line),
    ship: async (customerId, orderId) => withDate((await docs('ship', customerId, `ORDER#${orderId}`))[0]),
    close: () => pool.end(),
  };
}
