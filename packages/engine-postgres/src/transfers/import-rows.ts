import { ServiceError } from '@keyweave/core/engine/service-error';
import type { ImportTableInput } from '@keyweave/core/engine/transfer-operations';
import type { Row } from '@keyweave/core/transfer/formats/index';
import { planPut } from '../items/planned-write.ts';
import type { CopyState, Cursor } from '../recovery/copy.ts';
import type { Shelf } from '../recovery/shelf.ts';
import type { Progress, Step } from '../recovery/step.ts';
import { rowId } from '../storage/rows.ts';
import type { RowChange } from '../storage/write-batch.ts';
import { normaliseItem } from '../validation/attribute-values.ts';
import { ImportSource } from './import-source.ts';
import { requireObjectStore } from './object-store.ts';

const BATCH_ROWS = 2000;
const BATCH_BYTES = 1024 * 1024;
const BATCH_FILES = 20;
/** How many rows a step passes over when it resumes in the middle of a file. */
const SKIPPED_PER_STEP = 50_000;
const PROBLEMS_SHOWN = 10;

interface Batch {
  /** By key, since a later row replaces an earlier one. */
  readonly changes: Map<string, RowChange>;
  readonly problems: string[];
  items: number;
  bytes: number;
  /** Where the next batch starts. */
  end: Cursor['file'];
}

/** Loads an import's rows. It keeps its files' parser from step to step, and reads a batch while the one before commits. */
export class Loader {
  /** Of use only while nobody else has moved the import on, and so while the copy has this revision. */
  #open: { source: ImportSource; ahead?: Batch; revision: number } | undefined;

  async load(step: Step): Promise<void> {
    const { context, copy, state, target } = step;
    const kept = this.#open?.revision === copy.revision ? this.#open : undefined;
    this.#open = undefined;
    const file = state.cursor?.file;
    const request = state.import as ImportTableInput;
    const source = kept?.source ?? (await ImportSource.open(requireObjectStore(context), request, file));
    if (!kept?.ahead && !(await skipTo(source, file))) {
      this.#open = { source, revision: copy.revision };
      return;
    }
    const batch = kept?.ahead ?? (await readBatch(source, target));
    const [committed, read] = await Promise.allSettled([
      step.commit(progressAfter(state, batch), [...batch.changes.values()]),
      batch.end && readBatch(source, target),
    ]);
    if (committed.status === 'rejected') throw committed.reason;
    // A read that failed is tried again by the next step, which can record the failure.
    if (read.status === 'fulfilled' && read.value)
      this.#open = { source, ahead: read.value, revision: copy.revision + 1 };
  }
}

/** Returns whether it got there. */
async function skipTo(source: ImportSource, file: Cursor['file']): Promise<boolean> {
  for (let count = 0; count < SKIPPED_PER_STEP; count++) {
    const { position } = source;
    // A damaged file need not give as many rows as it did before.
    if (!file || position?.key !== file.key || position.rows >= file.rows) return true;
    await source.next();
  }
  return false;
}

async function readBatch(source: ImportSource, target: Shelf): Promise<Batch> {
  const batch: Batch = { changes: new Map(), problems: [], items: 0, bytes: 0, end: source.position };
  let files = 0;
  while (
    batch.end &&
    files < BATCH_FILES &&
    batch.items + batch.problems.length < BATCH_ROWS &&
    batch.bytes < BATCH_BYTES
  ) {
    const row = await source.next();
    const problem = row && addRow(batch, source, target, row);
    if (row && problem !== undefined) batch.problems.push(describeProblem(target, batch.end.key, row.line, problem));
    if (row === undefined) files++;
    batch.end = source.position;
  }
  return batch;
}

/** Returns what is wrong with the row, if anything. */
function addRow(batch: Batch, source: ImportSource, target: Shelf, row: Row): string | undefined {
  if ('problem' in row) return row.problem;
  try {
    const { address, bytes, next } = planPut(target.table, normaliseItem(source.typed(row.item)), undefined);
    batch.changes.set(rowId(address), { address, row: next(undefined) });
    batch.items++;
    batch.bytes += bytes;
    return undefined;
  } catch (error) {
    if (error instanceof ServiceError) return error.message;
    throw error;
  }
}

/** A cause may quote a value, and is stored as plain text, so an encrypted table's is left out. */
function describeProblem({ table }: Shelf, key: string, line: number, problem: string): string {
  return `${key}${line > 0 ? `, line ${line}` : ''}${table.sealing ? '' : `: ${problem.slice(0, 200)}`}`;
}

function progressAfter({ items, bytes, skipped }: CopyState, batch: Batch): Progress {
  return {
    cursor: batch.end && { file: batch.end },
    items: items + batch.items,
    bytes: bytes + batch.bytes,
    skipped: {
      count: (skipped?.count ?? 0) + batch.problems.length,
      first: [...(skipped?.first ?? []), ...batch.problems].slice(0, PROBLEMS_SHOWN),
    },
  };
}
