import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Target } from '../support/engines.ts';
import { BY_STATUS, failure, keyOf, MOVED, problemsOf, RENAMED, Releases } from './support.ts';

export function rollingDeploys(target: Target): void {
  test('the documented order: push --rolling, deploy, migrate', async () => {
    const releases = new Releases(target);
    const email = z.string();
    const old = await releases.first(4, { fields: { qty: z.number(), email } }, (n) => ({ email: `e${n}` }));
    const db = releases.next({
      fields: { quantity: z.number(), email, tier: z.string().default('free') },
      storedAs: { quantity: 'qty' },
      unique: ['email'],
      indexes: BY_STATUS,
    });
    expect((await db.push({ rolling: true })).pending).toEqual([expect.stringMatching(/once the older release/)]);

    // Processes of both releases start, push and write.
    await old.push();
    await db.push();
    await db.Order.create({ ...keyOf(4), status: 'open', quantity: 4, email: 'e4' });
    await old.Order.update(keyOf(4), { set: { status: 'paid' }, add: { qty: 1 } });
    await old.Order.create({ ...keyOf(5), status: 'paid', qty: 5, email: 'e5' });
    await db.Order.update(keyOf(5), { add: { quantity: 1 } });
    await old.Order.update(keyOf(0), { set: { email: 'changed' } });
    await old.Order.delete(keyOf(1));
    const create = (email: string) => db.Order.create({ ...keyOf(9), status: 'open', quantity: 0, email });
    await expect(create('e2')).rejects.toMatchObject(failure('UniqueViolation'));
    expect(await old.Order.get(keyOf(5))).toMatchObject({ qty: 6 });
    const paid = db.Order.byStatus({ status: 'paid' });
    await expect(paid.all()).rejects.toMatchObject(failure('IndexNotReady'));

    expect((await db.migrate()).ok).toBe(true);
    expect(await paid.all()).toMatchObject([{ quantity: 5 }, { quantity: 6, tier: 'free' }]);
    await expect(create('changed')).rejects.toMatchObject(failure('UniqueViolation'));
    await create('e1');
    expect([await problemsOf(db), await db.diff()]).toEqual([[], []]);
  });

  test.each([
    ['an upgrade', { ...RENAMED, indexes: BY_STATUS }],
    ['a new primary key', { ...MOVED, indexes: BY_STATUS }],
    ['encryption', { encrypted: ['qty'], indexes: BY_STATUS }],
    [
      'a generated default',
      { fields: { qty: z.number(), id: z.string().default(() => randomUUID()) }, indexes: BY_STATUS },
    ],
    ["a pattern's new keys", { indexes: { byStatus: { pk: 'S#{status}', sk: '{orderId}' } } }],
  ])('%s cannot be rolled out beside an older release', async (_, version) => {
    const releases = new Releases(target);
    const old = await releases.first(1, { indexes: BY_STATUS });
    const db = releases.next(version, { encryptionKeys: ['k'.repeat(32)] });
    await expect(db.push({ rolling: true })).rejects.toMatchObject(failure('LayoutConflict', /older release/));
    expect(await old.diff()).toEqual([]);
  });
}
