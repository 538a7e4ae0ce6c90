import { describeRig, expectSurvival, hasPostgres, LIMIT } from './describe-rig.ts';
import { standbyRig } from './server-rigs.ts';

describeRig('with a synchronous standby', hasPostgres, standbyRig, (rig) => {
  test(
    'two servers keep every promise through failovers',
    async () => {
      expect((await expectSurvival(rig)).refused).toBeGreaterThan(0);
    },
    LIMIT,
  );
});
