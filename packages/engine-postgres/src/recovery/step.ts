import type { Context } from '../context.ts';
import { BatchSeals } from '../storage/batch-seals.ts';
import { advanceCopy, removeCopy, requireTable } from '../storage/copy-store.ts';
import type { Call } from '../storage/round-trip.ts';
import { type RowChange, writeCalls } from '../storage/write-batch.ts';
import { type Copy, type CopyState, type Cursor, needsOf, type ShelfRecord } from './copy.ts';
import { Shelf } from './shelf.ts';

export interface Progress extends Partial<CopyState> {
  /** Where the stage goes on. Without one it is finished. */
  readonly cursor?: Cursor | undefined;
}

/** One bounded piece of a copy's work. It commits once: its rows and its progress, or neither. */
export class Step {
  readonly context: Context;
  readonly copy: Copy;
  readonly state: CopyState;

  constructor(context: Context, copy: Copy) {
    this.context = context;
    this.copy = copy;
    this.state = copy.state;
  }

  get source(): Shelf {
    return new Shelf(this.context, this.state.source as ShelfRecord);
  }

  get target(): Shelf {
    return new Shelf(this.context, this.state.target);
  }

  /** Whether the target is a new table, which a user may delete at any moment. */
  get fillsTable(): boolean {
    return this.state.stages.includes('activate');
  }

  /** The changes go to the target, past the write path and its locks: nothing else writes there. */
  async commit(progress: Progress, changes: readonly RowChange[] = [], calls: readonly Call[] = []): Promise<void> {
    const { vault, copyStore } = this.context;
    const seals = new BatchSeals(vault);
    if (changes.length > 0) await vault.withKeys(() => seals.admit([this.target.table], () => []));
    const guard = this.fillsTable && changes.length > 0 ? [requireTable(this.state.target.id)] : [];
    await copyStore.commit([...guard, ...this.record(progress), ...writeCalls(changes, seals), ...calls]);
  }

  /** The calls that record the progress, for a step that commits with a change to a table. */
  record(progress: Progress): Call[] {
    const { cursor, stages = this.state.stages.slice(cursor ? 0 : 1) } = progress;
    const ended = stages.length === 0;
    const endedAt = progress.endedAt ?? this.state.endedAt ?? (ended ? this.context.clock.now() : undefined);
    const state = { ...this.state, ...progress, cursor, stages, endedAt };
    const advance = advanceCopy(this.copy, state, needsOf(state));
    // A restore is described by its table.
    return ended && this.copy.kind === 'restore' ? [advance, removeCopy(this.copy.id)] : [advance];
  }
}
