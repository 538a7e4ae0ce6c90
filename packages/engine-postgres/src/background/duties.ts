import type { Context } from '../context.ts';
import { convertLog, convertRows } from '../encryption/convert.ts';
import { scalingDuties } from '../metering/auto-scaling.ts';
import { copyDuties } from '../recovery/copy-duties.ts';
import { replicaDuties } from '../replication/sender.ts';
import type { Job } from '../storage/job-store.ts';
import { backfillSome } from './backfill.ts';
import { AT_ONCE, type Duty, type DutySource, FINISHED } from './duty.ts';
import { expireSome } from './expire.ts';

const TRIM_PAUSE = 10_000;
const PURGE_PAUSE = 1000;

/** The rows of a deleted table stay until the backups, restores and exports that had started on it have read them. */
async function purgeSome({ copyStore, jobStore }: Context, { keyspace }: Job): Promise<number> {
  if (await copyStore.isBeingRead(keyspace)) return PURGE_PAUSE;
  await jobStore.purgeSome(keyspace);
  return AT_ONCE;
}

const JOB_STEPS: Record<Job['kind'], (context: Context, job: Job) => Promise<number>> = {
  backfill: (context, job) => backfillSome(context, job).then(() => AT_ONCE),
  count: (context, job) => context.usageStore.countSome(job.keyspace).then(() => AT_ONCE),
  purge: purgeSome,
  expire: expireSome,
  convert: convertRows,
  'convert-log': convertLog,
};

const jobDuties: DutySource = async (context) =>
  (await context.jobStore.pending()).map(({ kind, keyspace }) => ({
    name: `${kind}/${keyspace}`,
    async step() {
      const job = await context.jobStore.find(kind, keyspace);
      return job === undefined ? FINISHED : JOB_STEPS[kind](context, job);
    },
  }));

const trimDuties: DutySource = async ({ logStore, clock }) =>
  (await logStore.logs()).map((tableId) => ({
    name: `trim/${tableId}`,
    step: async () => ((await logStore.trimSome(tableId, clock.now())) ? AT_ONCE : TRIM_PAUSE),
  }));

export async function listDuties(context: Context): Promise<Duty[]> {
  const duties: Duty[] = [];
  for (const source of [jobDuties, trimDuties, replicaDuties, scalingDuties, copyDuties])
    duties.push(...(await source(context)));
  return duties;
}
