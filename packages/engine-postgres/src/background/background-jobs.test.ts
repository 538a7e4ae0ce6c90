import { setImmediate } from 'node:timers/promises';
import { BackgroundJobs } from './background-jobs.ts';
import { listDuties } from './duties.ts';

jest.mock('./duties.ts', () => ({ listDuties: jest.fn() }));

test('a stop during a step ends with that step, and waits for no timer', async () => {
  const jobs = new BackgroundJobs({ leaseStore: { take: async (names) => new Set(names) } });
  const stopping = new Promise((resolve) => {
    const step = async () => {
      resolve({ stopped: jobs.stop().then(() => 'stopped') });
      return 60_000;
    };
    listDuties.mockResolvedValue([{ name: 'duty', step }]);
  });
  jobs.start();
  const { stopped } = await stopping;
  expect(await Promise.race([stopped, setImmediate('waiting')])).toBe('stopped');
});
