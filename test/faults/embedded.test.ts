import { describeRig, expectSurvival, isLinux, LIMIT } from './describe-rig.ts';
import { embeddedRig } from './embedded-rig.ts';

describeRig('two servers on one embedded database', isLinux, embeddedRig, (rig) => {
  test(
    'keep every promise when the owner is killed, with room on the disk and without',
    async () => {
      expect((await expectSurvival(rig, /kill the owner$/)).done).toBeGreaterThan(0);
    },
    LIMIT,
  );
});
