import { describeRig, expectSurvival, hasPostgres, LIMIT } from './describe-rig.ts';
import { PGBOUNCER } from './pgbouncer.ts';
import { pooledRig } from './server-rigs.ts';

describeRig('behind PgBouncer in transaction mode', hasPostgres && PGBOUNCER !== undefined, pooledRig, (rig) => {
  test(
    'two servers keep every promise through crashes and a lost reply',
    async () => {
      expect((await expectSurvival(rig, /PostgreSQL|PgBouncer|reply/)).unknown).toBeGreaterThan(0);
    },
    LIMIT,
  );
});
