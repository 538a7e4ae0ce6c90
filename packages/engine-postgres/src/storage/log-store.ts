import type { Vault } from '../encryption/vault.ts';
import type { Database } from './database.ts';
import { type LogLine, parseLine } from './log-lines.ts';
import { type Call, type Columns, rowsAt, statement } from './round-trip.ts';

const HOLD = 'select table_id, name, table_name, start, stop, stopped_at, details from keyweave.log_holds';

const ORDER = statement('select keyweave.order_log($1)');
const HEAD = statement('select head from keyweave.logs where table_id = $1');
const READ = statement('select * from keyweave.read_log($1, $2, $3, $4)');
const POSITION_AT = statement('select keyweave.log_position_at($1, $2)');
const TRIM = statement('select keyweave.trim_log($1, $2, 500)');
const LOGS = statement('select table_id from keyweave.logs');
const START_HOLD = statement("select keyweave.start_hold($1, $2, $3, nullif($4, '')::bigint, $5)");
const BACKDATE_HOLD = statement('select keyweave.backdate_hold($1, $2, $3)');
const KEEP_HOLD = statement('update keyweave.log_holds set keep_for = $3 where table_id = $1 and name = $2');
const STOP_HOLD = statement('select keyweave.stop_hold($1, $2, $3)');
const DROP_HOLD = statement('delete from keyweave.log_holds where table_id = $1 and name = $2');
const HOLD_BY_ID = statement(`${HOLD} where table_id = $1 and name = $2`);
const HOLD_BY_NAME = statement(`${HOLD} where table_name = $1 and name = $2`);
const LIST_HOLDS = statement(`
  ${HOLD} where starts_with(name, $1) and $2 in ('', table_name) and (table_name, name) > ($3, $4)
    and (stopped_at is null or stopped_at >= $5)
  order by table_name, name limit $6`);

/** A claim on a stretch of a table's log, which trimming respects. It may outlive the table. */
export interface Hold {
  readonly tableId: number;
  readonly tableName: string;
  readonly name: string;
  readonly start: number;
  /** Once the hold has been stopped, the first position that is not part of it, and the time. */
  readonly stop: number | undefined;
  readonly stoppedAt: number | undefined;
  /** Whatever its owner needs to read the log without the table. */
  readonly details: string;
}

export interface HoldQuery {
  readonly prefix: string;
  readonly tableName: string | undefined;
  readonly after: { readonly tableName: string; readonly name: string } | undefined;
  /** Holds that stopped before this time are left out. */
  readonly since: number;
  readonly limit: number;
}

export interface LogEntry extends LogLine {
  /** Counts from 1, with no gap. */
  readonly position: number;
  /** Epoch milliseconds. All changes of a transaction have one time, and times never fall as positions rise. */
  readonly time: number;
}

export interface LogRead {
  readonly tableId: number;
  readonly hold: string;
  readonly from: number;
  readonly maxChanges: number;
  /** Reading stops soon after this much stored text. */
  readonly maxBytes: number;
}

export interface LogPage {
  /** The hold as it was after the read. The entries end where it does. */
  readonly hold: Hold | undefined;
  /** Whether the position asked for has been deleted. There are then no entries. */
  readonly trimmed: boolean;
  readonly entries: LogEntry[];
}

interface HoldOwner {
  readonly id: number;
  readonly name: string;
}

/** Starts at the head. Without `keepFor`, in milliseconds, changes are kept at any age. Commit it with a table change. */
export function startHold(table: HoldOwner, name: string, keepFor: number | undefined, details = ''): Call {
  return [START_HOLD, `${table.id}`, name, table.name, `${keepFor ?? ''}`, details];
}

/** Moves the start back to the first change not before `since`. Commit it with `startHold`. */
export function backdateHold(table: HoldOwner, name: string, since: number): Call {
  return [BACKDATE_HOLD, `${table.id}`, name, `${since}`];
}

export function keepHoldFor(table: HoldOwner, name: string, keepFor: number): Call {
  return [KEEP_HOLD, `${table.id}`, name, `${keepFor}`];
}

/** Ends at the head, and goes once its last change is too old. Commit it with a table change. */
export function stopHold(table: HoldOwner, name: string, now: number): Call {
  return [STOP_HOLD, `${table.id}`, name, `${Math.floor(now)}`];
}

export function dropHold(table: HoldOwner, name: string): Call {
  return [DROP_HOLD, `${table.id}`, name];
}

/** Puts in order what has been committed. It must be committed before anyone is told of the positions. */
export function orderLog(tableId: number): Call {
  return [ORDER, `${tableId}`];
}

function parseHold([tableId, name, tableName, start, stop, stoppedAt, details]: Columns): Hold {
  return {
    tableId: Number(tableId),
    tableName: tableName as string,
    name: name as string,
    start: Number(start),
    stop: stop === null ? undefined : Number(stop),
    stoppedAt: stoppedAt === null ? undefined : Number(stoppedAt),
    details: details as string,
  };
}

/** Reads the tables' change logs. Every read sees each write that was acknowledged before it. */
export class LogStore {
  readonly #database: Database;
  readonly #vault: Vault;

  constructor(database: Database, vault: Vault) {
    this.#vault = vault;
    this.#database = database;
  }

  async read({ tableId, hold: holdName, from, maxChanges, maxBytes }: LogRead): Promise<LogPage> {
    const id = `${tableId}`;
    const results = await this.#database.commitThenRun(
      [orderLog(tableId)],
      [
        [HEAD, id],
        [READ, id, `${from}`, `${maxChanges}`, `${maxBytes}`],
        [HOLD_BY_ID, id, holdName],
      ],
    );
    const [hold] = rowsAt(results, -1).map(parseHold);
    const parts = rowsAt(results, -2);
    const stop = hold?.stop ?? Infinity;
    const oldest = Number(parts[0]?.[0] ?? rowsAt(results, -3)[0]?.[0]);
    if (Math.min(oldest, stop) > from) return { hold, trimmed: true, entries: [] };
    const end = Math.min(from + maxChanges, stop);
    const entries: LogEntry[] = [];
    for (const [start, made, lines] of parts) {
      const time = Number(made);
      let position = Number(start);
      for (const line of (lines as string).split('\n')) {
        if (position >= from && position < end) entries.push({ position, time, ...parseLine(line) });
        position++;
      }
    }
    return {
      hold,
      trimmed: false,
      entries: await this.#vault.withKeys(() => entries.map((entry) => this.#open(entry))),
    };
  }

  #open(entry: LogEntry): LogEntry {
    const [before, after] = [this.#vault.openRow(entry.before), this.#vault.openRow(entry.after)];
    return before === entry.before && after === entry.after ? entry : { ...entry, before, after };
  }

  /** The first position whose time is not before `time`, or else the position that the next change will have. */
  async positionAt(tableId: number, time: number): Promise<number> {
    const since = `${Math.ceil(Math.max(0, Math.min(time, Number.MAX_SAFE_INTEGER)))}`;
    const results = await this.#database.commitThenRun([orderLog(tableId)], [[POSITION_AT, `${tableId}`, since]]);
    return Number(rowsAt(results, -1)[0]?.[0]);
  }

  async findHold(tableName: string, name: string): Promise<Hold | undefined> {
    return (await this.#database.rows(HOLD_BY_NAME, tableName, name)).map(parseHold)[0];
  }

  async holds({ prefix, tableName = '', after, since, limit }: HoldQuery): Promise<Hold[]> {
    const bounds = [after?.tableName ?? '', after?.name ?? '', `${Math.floor(since)}`, `${limit}`];
    return (await this.#database.rows(LIST_HOLDS, prefix, tableName, ...bounds)).map(parseHold);
  }

  /** The ids of the tables, dropped ones too, that have a log. */
  async logs(): Promise<number[]> {
    return (await this.#database.rows(LOGS)).map(([id]) => Number(id));
  }

  /** Deletes the oldest changes that no hold keeps, and returns whether more may be due. */
  async trimSome(tableId: number, now: number): Promise<boolean> {
    const results = await this.#database.commitThenRun([[TRIM, `${tableId}`, `${Math.floor(now)}`]], []);
    return rowsAt(results, 0)[0]?.[0] === 't';
  }
}
