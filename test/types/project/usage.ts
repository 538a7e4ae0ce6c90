// Type-checked against the client that model.ts generates, and never run.
import { and, beginsWith, between, contains, exists, gt, type Json, ne, not, oneOf, or, size } from 'keyweave';
import type * as z from 'zod';
import type { Db, Order, Rich, User } from './db.gen.ts';
import type * as model from './model.ts';

type Same<A, B> = [A, B, 0 extends 1 & A ? 'any' : 'typed'] extends [B, A, 'typed'] ? true : false;
declare function is<Expected>(): <Actual>(
  value: Actual,
  ...wrong: Same<Actual, Expected> extends true ? [] : [never]
) => void;
declare const db: Db;
declare const rich: Rich;
type UserId = string & z.$brand<'UserId'>;
const key = { orgId: 'o', orderId: '1' };
const richKey = { orgId: 'o', id: '1' };
const open = db.Order.byStatus({ orgId: 'o', status: 'open' });

// @ts-expect-error the helper itself can fail
is<string>()(1);

// Items have the types that zod gives them.
type Output = z.output<typeof model.Rich.schema>;
is<Output['payment']>()(rich.payment);
is<Output['point']>()(rich.point);
is<Output['both']>()(rich.both);
is<Output['loose']>()(rich.loose);
is<Output['thread']>()(rich.thread);
is<Map<string, Date>>()(rich.seen);
is<Json>()(rich.json);
is<'a' | 1 | null>()(rich.mixed);
is<readonly string[]>()(rich.frozen);
is<UserId[]>()(rich.friends);
is<string[]>()(rich.words);
is<number | undefined>()(rich.length);
is<URL>()(rich.link);
is<model.Money | undefined>()(rich.price);
is<Date[] | undefined>()(rich.small);
export const level: Output['level'] = rich.level;

// Writes
const user = await db.User.create({ orgId: 'o', userId: 'u', email: 'e', name: 'n' });
is<UserId>()(user.userId);
is<Date>()(user.createdAt);
await db.User.put(user);
// @ts-expect-error hidden
user.secret;
// @ts-expect-error a required field is missing
await db.User.create({ orgId: 'o', userId: 'u', email: 'e' });
// @ts-expect-error half a key
await db.Order.get({ orgId: 'o' });
is<Order>()(
  await db.Order.update(key, {
    set: { status: 'paid', 'address.zip': null, 'lines[0].sku': 'a' },
    add: { total: 1, tax: '0.1', tags: ['a'], 'lines[1].count': 1 },
    append: { lines: [{ sku: 'a', count: 1 }] },
    remove: ['tax', 'lines[2]'],
    if: { total: gt(100) },
  }),
);
await db.Rich.update(richKey, {
  set: {
    'stock.a': { count: 1 },
    'stock.b.note': 'x',
    'point[0]': 'x',
    'point[3]': true,
    words: 'a b',
    link: 'https://a.example',
  },
  add: { 'stock["c.d"].count': 1, 'point[1]': 2 },
  remove: ['stock.e', 'flags.a'],
});
// @ts-expect-error a key field
await db.Order.update(key, { set: { orderId: '2' } });
// @ts-expect-error not one of the enum
await db.Order.update(key, { set: { status: 'lost' } });
// @ts-expect-error required
await db.Order.update(key, { remove: ['total'] });
// @ts-expect-error a decimal is text
await db.Order.update(key, { add: { tax: 1 } });
// @ts-expect-error managed
await db.User.update(user, { set: { version: 2 } });
// @ts-expect-error the wrong type inside a record
await db.Rich.update(richKey, { set: { 'stock.a.count': 'x' } });
// @ts-expect-error the wrong type for this position
await db.Rich.update(richKey, { set: { 'point[0]': 1 } });
// @ts-expect-error a union is set whole
await db.Rich.update(richKey, { set: { 'payment.type': 'card' } });

// Conditions
open.where({ total: gt(100), status: oneOf(['open', 'paid']), userId: 'u', tax: between('1', '2') });
open.where({ status: ne('paid'), tags: contains('a'), lines: size(gt(1)), 'address.city': beginsWith('B') });
open.where(or({ status: 'paid' }, and({ total: or(1, gt(5)) }, not({ tax: exists() }))));
open.where({ 'address.zip': or(null, beginsWith('1')), placedAt: gt(new Date()) });
db.Rich.scan().where({ 'payment.type': 'card', 'stock.a.count': gt(1), 'point[1]': gt(1), friends: contains('u') });
// @ts-expect-error not one of the enum
open.where({ status: oneOf(['open', 'lost']) });
// @ts-expect-error text against a number
open.where({ total: gt('1') });
// @ts-expect-error a number has no prefix
open.where({ total: beginsWith('1') });
// @ts-expect-error no such field
open.where({ totl: 1 });
// @ts-expect-error no such field, inside `or`
open.where(or({ total: 1 }, { totl: 1 }));
// @ts-expect-error no such field beside a real one, inside `or`
open.where(or({ total: 1, statsu: 'open' }, { total: 2 }));
const kept = or({ status: 'paid' }, not({ total: and(gt(1), ne(3)) }));
open.where(kept);
open.where(and(kept, { total: 1 }));
open.where(or(...[1, 2].map((total) => ({ total }))));
// @ts-expect-error no such field, two levels down
open.where(or({ total: 1 }, not({ total: 2, x: 1 })));
const bad = or({ status: 'lost' });
// @ts-expect-error a kept condition is checked where it is used
open.where(bad);
// @ts-expect-error text against a number, inside `or`
open.where({ total: or(1, 'x') });
await db.Order.update(key, { set: { total: 1 }, if: or({ status: 'paid' }, { tax: not(exists()) }) });
await db.Order.delete(key, { if: not({ status: or('paid', 'open') }) });

// Queries
is<Order[]>()(await open.between({ placedAt: new Date() }, { placedAt: new Date() }).desc().all());
// @ts-expect-error a later sort field without the one before it
open.gt({ orderId: '1' });
// @ts-expect-error a global index is never consistent
open.desc().consistent();
// @ts-expect-error half a partition key
db.Order.byStatus({ status: 'open' });
is<{ total: number; address: { city: string } }[]>()(await open.select('total', 'address.city').all());
is<{ secret?: string } | undefined>()(await db.User.get(user, { select: ['secret'] }));
is<number | undefined>()((await db.Rich.get(richKey, { select: ['stock.a'] }))?.stock.a?.count);
// @ts-expect-error only the note was selected
(await db.Rich.get(richKey, { select: ['stock.a.note'] }))?.stock.a?.count;
declare const asked: ('status' | 'address.city')[];
for await (const row of open.select('total', asked)) {
  is<number>()(row.total);
  is<Order['status'] | undefined>()(row.status);
  is<string | undefined>()(row.address?.city);
}
declare const either: 'name' | 'email';
for (const row of await db.User.getMany([user], { select: [either] })) if (row) is<string | undefined>()(row.name);
const nameOnly = { consistent: true, select: ['name'] } as const;
is<{ name: string } | undefined>()(await db.User.get(user, nameOnly));
// @ts-expect-error no such path
open.select('address.street');
is<User | undefined>()((await open.include('user').first())?.user);

const byUser = db.Order.byUser({ orgId: 'o', userId: 'u' });
is<Pick<Order, 'orgId' | 'orderId' | 'userId' | 'placedAt' | 'total'>[]>()(await byUser.all());
is<Order[]>()(await byUser.hydrate().all());
// @ts-expect-error not in the index
byUser.where({ status: 'open' });

is<{ User: User[]; Order: Order[] }>()(await db.Org({ orgId: 'o' }).all());
for await (const { entity, item } of db.Org({ orgId: 'o' })) if (entity === 'Order') is<Order>()(item);

// Tenants and transactions
const tenant = db.tenant('o');
is<Order | undefined>()(await tenant.Order.get({ orderId: '1' }));
is<Order[]>()(await tenant.Order.query().all());
// @ts-expect-error a tenant's client cannot change the table
tenant.push();
await db.transact((tx) => {
  tx.Order.update(key, { add: { total: 1 } });
  // @ts-expect-error another entity's key
  tx.User.delete(key);
});
