import { describeEachEngine } from '../support/engines.ts';
import { backfills } from './backfills.ts';
import { races } from './races.ts';
import { rollingDeploys } from './rolling.ts';
import { settings } from './settings.ts';
import { problemsOf, RENAMED, Releases } from './support.ts';
import { upgrades } from './upgrades.ts';

describeEachEngine('model changes', (target) => {
  test('push upgrades the items of a small table', async () => {
    const releases = new Releases(target);
    await releases.first(3);
    const db = releases.next(RENAMED);
    await db.push();
    expect((await releases.stored()).map(({ qty, quantity }) => qty ?? quantity?.N).sort()).toEqual(['0', '1', '2']);
    expect([await problemsOf(db), await db.diff()]).toEqual([[], []]);
  });

  // The rest read an index straight after writing to it.
  if (!(['transactions', 'addIndex', 'immediateIndexes'] as const).every(target.supports)) return;
  describe('settings', () => settings(target));
  describe('backfills', () => backfills(target));
  describe('upgrades', () => upgrades(target));
  describe('rolling deploys', () => rollingDeploys(target));
  describe('races', () => races(target));
});
