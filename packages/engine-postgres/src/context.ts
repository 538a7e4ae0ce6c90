import { BackgroundJobs } from './background/background-jobs.ts';
import { Meter } from './capacity.ts';
import type { Database } from './storage/database.ts';
import { JobStore } from './storage/job-store.ts';
import { Reader } from './storage/reader.ts';
import { TableStore } from './storage/table-store.ts';
import { TokenSweeper } from './storage/token-store.ts';
import { Writer } from './storage/writer.ts';
import { Catalog } from './tables/catalog.ts';

/** The parts of one engine, which every operation is given. */
export class Context {
  readonly reader: Reader;
  readonly writer: Writer;
  readonly tableStore: TableStore;
  readonly jobStore: JobStore;
  readonly tokenSweeper: TokenSweeper;
  readonly catalog: Catalog;
  readonly meter = new Meter();
  readonly background: BackgroundJobs = new BackgroundJobs(this);

  constructor(database: Database) {
    this.reader = new Reader(database);
    this.writer = new Writer(database);
    this.tableStore = new TableStore(database);
    this.jobStore = new JobStore(database);
    this.tokenSweeper = new TokenSweeper(database);
    this.catalog = new Catalog(this.tableStore, (table) => this.background.noticeTable(table));
  }
}
