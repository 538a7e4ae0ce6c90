import { BackgroundJobs } from './background/background-jobs.ts';
import { type Clock, systemClock } from './clock.ts';
import { MasterKeys } from './encryption/master-keys.ts';
import { Vault } from './encryption/vault.ts';
import type { Hardships } from './fidelity/hardships.ts';
import { Accounts } from './metering/accounts.ts';
import { Meter } from './metering/meter.ts';
import type { CopyState } from './recovery/copy.ts';
import type { Peer } from './replication/peers.ts';
import { ConversionStore } from './storage/conversion-store.ts';
import { CopyStore } from './storage/copy-store.ts';
import type { Database } from './storage/database.ts';
import { JobStore } from './storage/job-store.ts';
import { KeyStore } from './storage/key-store.ts';
import { LeaseStore } from './storage/lease-store.ts';
import { LedgerStore } from './storage/ledger-store.ts';
import { LinkStore } from './storage/link-store.ts';
import { LogStore } from './storage/log-store.ts';
import { Reader } from './storage/reader.ts';
import { ScalingStore } from './storage/scaling-store.ts';
import { TableStore } from './storage/table-store.ts';
import { TokenSweeper } from './storage/token-store.ts';
import { UsageStore } from './storage/usage-store.ts';
import { Writer } from './storage/writer.ts';
import { Catalog } from './tables/catalog.ts';
import type { ObjectStore } from './transfers/object-store.ts';

export interface ContextOptions {
  clock?: Clock | undefined;
  region?: string | undefined;
  peers?: ReadonlyMap<string, Peer>;
  hardships?: Hardships | undefined;
  objectStore?: ObjectStore | undefined;
  masterKeys?: MasterKeys | undefined;
}

/** The parts of one engine, which every operation is given. */
export class Context {
  readonly clock: Clock;
  readonly region: string;
  readonly peers: ReadonlyMap<string, Peer>;
  readonly vault: Vault;
  readonly reader: Reader;
  readonly writer: Writer;
  readonly tableStore: TableStore;
  readonly jobStore: JobStore;
  readonly conversionStore: ConversionStore;
  readonly tokenSweeper: TokenSweeper;
  readonly logStore: LogStore;
  readonly linkStore: LinkStore;
  readonly leaseStore: LeaseStore;
  readonly usageStore: UsageStore;
  readonly copyStore: CopyStore<CopyState>;
  /** Where imports and exports have their files. */
  readonly objectStore: ObjectStore | undefined;
  readonly catalog: Catalog;
  readonly ledgerStore: LedgerStore;
  readonly scalingStore: ScalingStore;
  readonly hardships: Hardships | undefined;
  readonly accounts: Accounts = new Accounts(this);
  /** Counts under the name of the operation that this context is for. */
  readonly meter: Meter = new Meter(this, 'Background');
  readonly #views = new Map<string, Context>();
  readonly background: BackgroundJobs = new BackgroundJobs(this);

  constructor(
    database: Database,
    {
      clock = systemClock,
      region = 'local',
      peers = new Map(),
      masterKeys = new MasterKeys(),
      hardships,
      objectStore,
    }: ContextOptions = {},
  ) {
    this.clock = clock;
    this.region = region;
    this.peers = peers;
    this.vault = new Vault(new KeyStore(database), masterKeys);
    this.reader = new Reader(database, this.vault);
    this.writer = new Writer(database, clock, this.vault);
    this.tableStore = new TableStore(database);
    this.jobStore = new JobStore(database);
    this.conversionStore = new ConversionStore(database);
    this.tokenSweeper = new TokenSweeper(database);
    this.logStore = new LogStore(database, this.vault);
    this.linkStore = new LinkStore(database);
    this.leaseStore = new LeaseStore(database);
    this.usageStore = new UsageStore(database);
    this.ledgerStore = new LedgerStore(database, this.vault);
    this.scalingStore = new ScalingStore(database);
    this.copyStore = new CopyStore(database);
    this.objectStore = objectStore;
    this.hardships = hardships;
    clock.attach?.(this);
    this.catalog = new Catalog(this.tableStore, (table) => this.background.noticeTable(table));
  }

  /** The same parts, with a meter that counts under this operation's name. */
  forOperation(name: string): Context {
    let view = this.#views.get(name);
    if (view === undefined) {
      view = { ...this, meter: new Meter(this, name), forOperation: (other: string) => this.forOperation(other) };
      this.#views.set(name, view);
    }
    return view;
  }
}
