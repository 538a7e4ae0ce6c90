import { sessionOf } from '@keyweave/core/client/connect';
import { pushWith } from '@keyweave/core/push/push';
import * as z from 'zod';
import type { Target } from '../support/engines.ts';
import { BY_STATUS, failure, Releases } from './support.ts';

// biome-ignore lint/suspicious/noExplicitAny: a generated client
async function summaries(db: any): Promise<string[]> {
  return (await db.diff()).map(({ summary }: { summary: string }) => summary);
}

export function settings(target: Target): void {
  test('diff lists each setting that differs, and push leaves none', async () => {
    const releases = new Releases(target);
    await releases.first(0);
    const db = releases.next({
      fields: { qty: z.number(), until: z.date().optional() },
      ttl: 'until',
      indexes: BY_STATUS,
      settings: {
        billing: { read: 500, write: 500 },
        stream: 'new',
        tableClass: 'infrequent-access',
        tags: { team: 'a' },
      },
    });
    const steps = [
      'bill by provisioned capacity',
      'add the index gsi1',
      'change the class to infrequent-access',
      'set the tags team',
      'switch TTL on for _ttl',
      'start a stream of NEW_IMAGE',
    ];
    expect(await summaries(db)).toEqual([...steps, expect.stringMatching(/^bring items up to date/)]);
    expect(await db.push()).toEqual({ steps: steps.map((step) => `${releases.name}: ${step}`), pending: [] });
    expect(await db.diff()).toEqual([]);
  });

  test('an index or a stream is destroyed only with consent', async () => {
    const releases = new Releases(target);
    await releases.first(1, { indexes: BY_STATUS, settings: { stream: 'keys' } });
    const db = releases.next({ settings: { stream: 'both' } });
    const before = await db.diff();
    expect((await db.push()).steps).toEqual([]);
    expect(await db.diff()).toEqual(before);
    const accepted = before.filter(({ destroys }: { destroys?: string }) => destroys);
    expect(accepted).toHaveLength(2);
    await pushWith(sessionOf(db), { accepted });
    expect(await db.diff()).toEqual([]);
  });

  test('a local index that the table lacks changes nothing', async () => {
    const releases = new Releases(target);
    const old = await releases.first(0);
    const db = releases.next({ indexes: { ...BY_STATUS, byQty: { local: true, sk: '{qty}' } } });
    await expect(db.push()).rejects.toMatchObject(failure('NeedsNewTable'));
    expect(await db.diff()).toMatchObject([{ kind: 'conflict' }]);
    expect(await old.diff()).toEqual([]);
  });

  test('processes that push together all succeed', async () => {
    const releases = new Releases(target);
    await releases.first(5);
    const start = releases.build({ indexes: BY_STATUS, settings: { stream: true } });
    const results = await Promise.all([start().push(), start().push(), start().push()]);
    expect(results.flatMap(({ pending }) => pending)).toEqual([]);
    expect(await start().Order.byStatus({ status: 'open' }).count()).toBe(5);
  });

  test('auto scaling is applied where the engine has it, and otherwise said not to be', async () => {
    const releases = new Releases(target);
    const billed = (write: unknown) =>
      releases.next({ indexes: BY_STATUS, settings: { billing: { read: 100, write } } });
    const db = billed({ min: 100, max: 400 });
    const { pending } = await db.push();
    if (target.name === 'serve' || target.name === 'aws') {
      expect(pending).toEqual([expect.stringMatching(/auto scaling was not applied: .*Application Auto Scaling/)]);
      expect(await db.diff()).toMatchObject([{ kind: 'unsupported' }]);
      expect(await billed(100).diff()).toEqual([]);
      return;
    }
    const policies = async () =>
      (await target.engine.send('DescribeAutoScaling', { TableName: releases.name })).Policies;
    const Write = { MinCapacity: 100, MaxCapacity: 400, TargetValue: 70 };
    expect([pending, new Set(await policies())]).toEqual([[], new Set([{ Write }, { IndexName: 'gsi1', Write }])]);
    const changed = billed({ min: 100, max: 300, target: 50 });
    expect(await summaries(changed)).toContain('scale writes from 100 to 300 units at 50%');
    await changed.push();
    expect(await changed.diff()).toEqual([]);
    const fixed = billed(500);
    await fixed.push();
    expect([await policies(), await fixed.diff()]).toEqual([[], []]);
  });
}
