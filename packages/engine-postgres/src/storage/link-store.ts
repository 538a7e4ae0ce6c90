import type { Database } from './database.ts';
import { dropHold, orderLog, startHold } from './log-store.ts';
import { binary, parseBinary } from './parameters.ts';
import { type Call, type Columns, rowsAt, statement } from './round-trip.ts';
import type { RowPosition } from './rows.ts';

const HOLD_PREFIX = 'replica/';

const LINKS = `
  select l.table_id, l.table_name, l.region, h.start, encode(uuid_send(l.copy_partition), 'hex'), encode(l.copy_sort, 'hex'),
    l.last_error
  from keyweave.replica_links l
  join keyweave.log_holds h on h.table_id = l.table_id and h.name = '${HOLD_PREFIX}' || l.region`;
const OF_LINK = 'where table_id = $1 and region = $2';

const LIST = statement(LINKS);
const FIND = statement(`${LINKS} where l.table_id = $1 and l.region = $2`);
const ADD = statement('insert into keyweave.replica_links (table_id, region, table_name) values ($1, $2, $3)');
const RESTART_COPIES = statement(`
  update keyweave.replica_links set copy_partition = '00000000-0000-0000-0000-000000000000', copy_sort = ''
  where table_id = $1`);
const DROP = statement(`delete from keyweave.replica_links ${OF_LINK}`);
const COUNT = statement(`update keyweave.replica_links set writes = writes + $3, units = units + $4 ${OF_LINK}`);
const NOTE_ERROR = statement(`update keyweave.replica_links set last_error = nullif($3, '') ${OF_LINK}`);
const CONFIRM = statement('update keyweave.log_holds set start = $3 where table_id = $1 and name = $2 and start < $3');
const ADVANCE_COPY = statement(`
  update keyweave.replica_links set copy_partition = $3, copy_sort = $4 ${OF_LINK} 
    and (copy_partition, copy_sort) = ($5, $6) and exists (select from keyweave.tables where version = $7)`);
const FINISH_COPY = statement(`update keyweave.replica_links set copy_partition = null ${OF_LINK}`);
const METRICS = statement(`
  select l.region, backlog.count, backlog.oldest, l.writes, l.units, l.last_error
  from keyweave.replica_links l
  join keyweave.log_holds h on h.table_id = l.table_id and h.name = '${HOLD_PREFIX}' || l.region,
  lateral (
    select coalesce(sum(least(own, b.stop - h.start)), 0) as count, min(made_at) as oldest from keyweave.log_batches b
    where b.table_id = l.table_id and b.stop > h.start and own > 0
  ) backlog
  where l.table_id = $1 order by l.region`);

const keysFrom = (keyspace: string): string => `(
  select partition, sort, size from keyweave.items
  where keyspace = ${keyspace} and (partition, sort) >= ($3, $4) order by partition, sort limit $5)`;
const NEXT_KEYS = statement(`
  select encode(uuid_send(partition), 'hex'), encode(sort, 'hex'), max(size)
  from (${keysFrom('$1')} union all ${keysFrom('$2')}) keys group by partition, sort order by partition, sort limit $5`);

/** One table's way to one other Region. */
export interface Link {
  readonly tableId: number;
  readonly tableName: string;
  readonly region: string;
  /** The first position in the log that the Region has not confirmed. */
  readonly position: number;
  /** Where to go on with the items that were there before the link, until all have been sent. */
  readonly copyFrom: RowPosition | undefined;
  readonly lastError: string | undefined;
}

export interface LinkMetrics {
  readonly region: string;
  readonly pending: number;
  readonly oldestPending: number | undefined;
  readonly writes: number;
  readonly units: number;
  readonly lastError: string | undefined;
}

/** What a Region applied of the changes sent to it. */
export interface Applied {
  readonly writes: number;
  readonly units: number;
}

export function linkHold(region: string): string {
  return HOLD_PREFIX + region;
}

export function addLink(table: { id: number; name: string }, region: string): Call[] {
  return [startHold(table, linkHold(region), undefined), [ADD, `${table.id}`, region, table.name]];
}

export function dropLink(table: { id: number; name: string }, region: string): Call[] {
  return [dropHold(table, linkHold(region)), [DROP, `${table.id}`, region]];
}

export function restartCopies(tableId: number): Call {
  return [RESTART_COPIES, `${tableId}`];
}

export function finishCopy({ tableId, region }: Link): Call {
  return [FINISH_COPY, `${tableId}`, region];
}

function parseLink([tableId, tableName, region, position, partition, sort, lastError]: Columns): Link {
  return {
    tableId: Number(tableId),
    tableName: tableName as string,
    region: region as string,
    position: Number(position),
    copyFrom: partition === null ? undefined : { partition: parseBinary(partition), sort: parseBinary(sort) },
    lastError: lastError ?? undefined,
  };
}

/** How far each link has come. Progress never moves backwards, so processes that work on one link do no harm. */
export class LinkStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async all(): Promise<Link[]> {
    return (await this.#database.rows(LIST)).map(parseLink);
  }

  async find(tableId: number, region: string): Promise<Link | undefined> {
    return (await this.#database.rows(FIND, `${tableId}`, region)).map(parseLink)[0];
  }

  /** The next keys that have an item, a stamp or both, with the items' sizes. */
  async nextKeys(
    keyspaces: [number, number],
    from: RowPosition,
    limit: number,
  ): Promise<(RowPosition & { size: number })[]> {
    const bounds = [binary(from.partition), binary(from.sort), `${limit}`];
    const rows = await this.#database.rows(NEXT_KEYS, ...keyspaces.map(String), ...bounds);
    return rows.map(([partition, sort, size]) => ({
      partition: parseBinary(partition),
      sort: parseBinary(sort),
      size: Number(size),
    }));
  }

  confirm(link: Link, position: number, applied: Applied): Promise<void> {
    return this.#record(link, applied, [CONFIRM, `${link.tableId}`, linkHold(link.region), `${position}`]);
  }

  /** Does not move a copy that has been restarted since it was read at this version of the table. */
  advanceCopy(link: Link, version: number, to: RowPosition, applied: Applied): Promise<void> {
    const positions = [to, link.copyFrom as RowPosition].flatMap(({ partition, sort }) =>
      [partition, sort].map(binary),
    );
    return this.#record(link, applied, [ADVANCE_COPY, `${link.tableId}`, link.region, ...positions, `${version}`]);
  }

  async noteError({ tableId, region }: Link, message: string | undefined): Promise<void> {
    await this.#database.rows(NOTE_ERROR, `${tableId}`, region, message ?? '');
  }

  async metrics(tableId: number): Promise<LinkMetrics[]> {
    const results = await this.#database.commitThenRun([orderLog(tableId)], [[METRICS, `${tableId}`]]);
    return rowsAt(results, -1).map(([region, pending, oldest, writes, units, lastError]) => ({
      region: region as string,
      pending: Number(pending),
      oldestPending: oldest === null ? undefined : Number(oldest),
      writes: Number(writes),
      units: Number(units),
      lastError: lastError ?? undefined,
    }));
  }

  async #record({ tableId, region }: Link, { writes, units }: Applied, progress: Call): Promise<void> {
    await this.#database.commitThenRun([progress, [COUNT, `${tableId}`, region, `${writes}`, `${units}`]], []);
  }
}
