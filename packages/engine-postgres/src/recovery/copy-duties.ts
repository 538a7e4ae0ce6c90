import { AT_ONCE, type Duty, type DutySource, FINISHED } from '../background/duty.ts';
import type { Context } from '../context.ts';
import { advanceCopy, removeCopy } from '../storage/copy-store.ts';
import { addJob } from '../storage/job-store.ts';
import { announce, discard, writeDataFile, writeManifests } from '../transfers/export-files.ts';
import { Loader } from '../transfers/import-rows.ts';
import { collectChanges } from '../transfers/incremental.ts';
import { TransferFailure } from '../transfers/object-store.ts';
import { type Copy, needsOf, type Stage } from './copy.ts';
import { abandon, activate, buildIndexes, findTarget } from './new-table.ts';
import { copyRows, release, rewind } from './snapshot.ts';
import { type Progress, Step } from './step.ts';

const EXPIRY_PAUSE = 60_000;
/** How many steps in a row may fail to reach S3 before the transfer fails. */
const MAX_ATTEMPTS = 20;

export function deleteBackupRows({ copyStore }: Context, backup: Copy): Promise<void> {
  const { id, tableName, state } = backup;
  const unchanged = advanceCopy(backup, state, needsOf(state));
  return copyStore.commit([unchanged, removeCopy(id), addJob('purge', state.target.id, tableName)]);
}

/** Takes one copy through its stages. */
export class CopyDuty implements Duty {
  readonly name: string;
  readonly #context: Context;
  readonly #id: number;
  readonly #stages: Record<Stage, (step: Step) => Promise<void>>;
  /** The attempts that have failed since the copy last moved on. */
  #failed = { revision: 0, attempts: 0 };

  constructor(context: Context, id: number) {
    this.name = `copy/${id}`;
    this.#context = context;
    this.#id = id;
    const loader = new Loader();
    this.#stages = {
      copy: copyRows,
      rewind,
      release,
      load: (step) => loader.load(step),
      index: buildIndexes,
      activate,
      abandon,
      announce,
      collect: collectChanges,
      write: writeDataFile,
      manifest: writeManifests,
      discard,
    };
  }

  async step(): Promise<number> {
    const copy = await this.#context.copyStore.byId(this.#id);
    if (!copy || !mayWork(this.#context, copy.place, needsOf(copy.state).reads !== undefined)) return FINISHED;
    const [stage] = copy.state.stages;
    if (stage === undefined) return this.#expire(copy);
    const step = new Step(this.#context, copy);
    if (step.fillsTable && !(await findTarget(step))) {
      await step.commit({ cancelled: true, stages: copy.state.stages.filter((each) => each === 'release') });
      return AT_ONCE;
    }
    try {
      await this.#stages[stage](step);
    } catch (error) {
      if (!(error instanceof TransferFailure)) throw error;
      if (this.#failed.revision !== copy.revision) this.#failed = { revision: copy.revision, attempts: 0 };
      if (error.passing && ++this.#failed.attempts < MAX_ATTEMPTS) throw error;
      await step.commit(afterFailure(copy, error));
    }
    return AT_ONCE;
  }

  async #expire(copy: Copy): Promise<number> {
    const { expiresAt } = copy.state;
    if (expiresAt === undefined) return FINISHED;
    if (expiresAt > this.#context.clock.now()) return EXPIRY_PAUSE;
    await deleteBackupRows(this.#context, copy);
    return FINISHED;
  }
}

/** An import keeps what it has loaded, and an export only clears up. */
function afterFailure({ kind, state }: Copy, { code, message }: TransferFailure): Progress {
  const failure = { code, message };
  if (kind === 'import') return { failure, stages: state.items > 0 ? ['index', 'activate'] : ['abandon'] };
  return { failure, stages: ['discard'] };
}

/**
 * The files of a transfer are left to the engines that were given their place. Any engine reads an export's table, so that
 * its log is not held for one that may never come back.
 */
function mayWork({ objectStore }: Context, place: string | undefined, reading: boolean): boolean {
  return reading || place === undefined || place === objectStore?.place;
}

export const copyDuties: DutySource = async (context) =>
  (await context.copyStore.unfinished())
    .filter(({ place, reading }) => mayWork(context, place, reading))
    .map(({ id }) => new CopyDuty(context, id));
