import { isServiceError } from '../../engine/service-error.ts';
import { type ErrorCode, invalidInput, KeyweaveError } from '../../errors.ts';
import { itemSize } from '../../values/size.ts';
import { asSentence } from '../as-sentence.ts';
import { chooseFormat } from '../choose-format.ts';
import { offsetMinutes } from '../fields/dates.ts';
import type { Spelling } from '../fields/spelling.ts';
import { openToRead } from '../files.ts';
import { type Format, type Row, readRows } from '../formats/index.ts';
import { RowProblem } from '../formats/row.ts';
import type { Bytes } from '../formats/text.ts';
import { InFlight } from '../in-flight.ts';
import { patiently } from '../scan-pages.ts';
import {
  findTarget,
  hasUnknownLayout,
  keyAttributesOf,
  type Store,
  type Target,
  type TargetOptions,
} from '../target.ts';
import { type RowWrite, RowWrites } from './row-writes.ts';

/** Some 256 small rows, or 10 of the largest. */
const BYTES_IN_FLIGHT = 4 * 1024 * 1024;
const BYTES_PER_ROW = 16 * 1024;
const EXISTING = ['fail', 'skip', 'overwrite'];
const PROBLEMS_KEPT = 100;
const ABOUT_ONE_ROW: readonly ErrorCode[] = ['InvalidInput', 'UniqueViolation', 'CorruptItem', 'DecryptionFailed'];

export interface BadRow {
  /** Where the row starts, from 1. */
  line: number;
  /** Its position among the rows, from 1, which tells apart those of one line. */
  row: number;
  cause: string;
}

export interface ImportResult {
  table: string;
  /** In a dry run, the rows that are valid. */
  imported: number;
  /** Keyweave's own items, other tables' rows, and with `existing: 'skip'` the rows whose key is taken. */
  skipped: number;
  failed: number;
  /** The first 100 bad rows. `onBadRow` gets them all. */
  badRows: BadRow[];
}

export interface ImportOptions extends TargetOptions, Spelling {
  /** The default comes from the file's name. */
  format?: Format | undefined;
  /** What becomes of a row whose key is taken. By default it is a bad row. */
  existing?: 'fail' | 'skip' | 'overwrite' | undefined;
  /** Leaves out columns and members that the entity lacks. By default they make a row bad. */
  ignoreUnknown?: boolean | undefined;
  /** Reads and validates, but writes nothing. */
  dryRun?: boolean | undefined;
  /** In a file of several tables, the one whose rows are wanted. */
  from?: string | undefined;
  delimiter?: string | undefined;
  /** The default is UTF-8. */
  encoding?: string | undefined;
  onBadRow?: ((row: BadRow) => void) | undefined;
  /** Called for each chunk of the file, with the bytes read so far. */
  onProgress?: ((bytes: number, sofar: Readonly<ImportResult>) => void) | undefined;
}

/** Without its model, an import could not give a table's items their index keys and unique markers. */
async function refuseUnknownLayout(target: Target): Promise<void> {
  if (!(await hasUnknownLayout(target))) return;
  throw invalidInput(
    `"${target.live.TableName}" is laid out by a Keyweave model, which gives its items their keys. Import in that project, or pass its --config`,
  );
}

class Importer {
  readonly result: ImportResult;
  readonly inFlight = new InFlight(BYTES_IN_FLIGHT);
  readonly #writes: RowWrites;
  #rows = 0;
  #from: string | undefined;

  constructor(
    readonly target: Target,
    readonly options: ImportOptions,
  ) {
    const { decimal, dateOrder, utcOffset, ignoreUnknown, existing } = options;
    this.result = { table: target.live.TableName, imported: 0, skipped: 0, failed: 0, badRows: [] };
    this.#writes = new RowWrites(target, { decimal, dateOrder, utcOffset, ignoreUnknown }, existing === 'overwrite');
    this.#from = options.from;
  }

  /** Gives a promise to wait for before the next row. */
  take(row: Row): Promise<void> | undefined {
    const place = { line: row.line, row: ++this.#rows };
    try {
      if ('problem' in row) throw new RowProblem(row.problem);
      const write = this.#isWanted(row.table) ? this.#writes.of(row) : undefined;
      if (write && !this.options.dryRun)
        return this.inFlight.add(write.id, BYTES_PER_ROW + itemSize(row.item), () => this.#send(write, place));
      this.result[write ? 'imported' : 'skipped']++;
    } catch (error) {
      this.#refuse(place, error);
    }
    return undefined;
  }

  #isWanted(table: string | undefined): boolean {
    this.#from ??= table;
    if (table === undefined || table === this.#from) return true;
    if (this.options.from !== undefined) return false;
    throw new RowProblem(`the file has rows for "${table}" as well as "${this.#from}". Choose with --from`);
  }

  async #send(write: RowWrite, place: Omit<BadRow, 'cause'>): Promise<void> {
    try {
      await patiently(this.target.session, write.send);
      this.result.imported++;
    } catch (error) {
      if (!(error instanceof KeyweaveError && error.code === 'AlreadyExists')) this.#refuse(place, error);
      else if (this.options.existing === 'skip') this.result.skipped++;
      else this.#refuse(place, new RowProblem('an item with this key exists. Pass --overwrite or --skip-existing'));
    }
  }

  /** Throws what is not this row's fault, as it would only repeat. */
  #refuse(place: Omit<BadRow, 'cause'>, error: unknown): void {
    const isRows = error instanceof KeyweaveError && ABOUT_ONE_ROW.includes(error.code);
    if (!(isRows || error instanceof RowProblem || isServiceError(error, 'ValidationException'))) throw error;
    const bad = { ...place, cause: error.message };
    if (this.result.failed++ < PROBLEMS_KEPT) this.result.badRows.push(bad);
    this.options.onBadRow?.(bad);
  }
}

/**
 * Loads a file, or a stream of bytes, into a table that exists. A bad row is reported and the others go in, so check
 * `failed`. It throws where it cannot go on, and says how many rows were written by then.
 */
export async function importItems(
  store: Store,
  file: string | Bytes,
  options: ImportOptions = {},
): Promise<ImportResult> {
  const { delimiter, encoding, utcOffset, signal } = options;
  const format = chooseFormat(file, options.format);
  if (utcOffset !== undefined && offsetMinutes(utcOffset) === undefined)
    throw invalidInput('--utc-offset is Z, or an offset such as +01:00');
  if (!EXISTING.includes(options.existing ?? 'fail')) throw invalidInput(`existing is one of ${EXISTING.join(', ')}`);
  const target = await findTarget(store, options);
  await refuseUnknownLayout(target);
  const expected = [...Object.keys(target.entity?.plan.members ?? {}), ...keyAttributesOf(target.live)];
  const importer = new Importer(target, options);
  const { result, inFlight } = importer;

  const opened = typeof file === 'string' ? (await openToRead(file)).createReadStream() : undefined;
  async function* counted(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of opened ?? (file as Bytes)) {
      if (signal?.aborted) throw target.session.failure(signal.reason);
      bytes += chunk.length;
      yield typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      options.onProgress?.(bytes, result);
    }
  }
  try {
    try {
      for await (const row of readRows(counted(), { format, delimiter, encoding, expected })) await importer.take(row);
    } finally {
      opened?.destroy();
      await inFlight.finish();
    }
  } catch (cause) {
    if (!(cause instanceof KeyweaveError) || result.imported === 0 || options.dryRun) throw cause;
    const message = `${asSentence(cause.message)} The import stopped after writing ${result.imported} row${result.imported === 1 ? '' : 's'}; --skip-existing goes on from there`;
    throw new KeyweaveError(cause.code, message, { cause });
  }
  result.badRows.sort((a, b) => a.row - b.row);
  return result;
}
