import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { findBinaries } from '../support/find-server.ts';
import { killIfAlive, Supervised } from './supervised.ts';
import { until } from './until.ts';
import { run, type Workspace } from './workspace.ts';

const SETTINGS = {
  // With a socket file there is no port for another program to take while the server is down.
  listen_addresses: '',
  // The engine must override this, or a crash loses the commits that are still in the log's buffers.
  synchronous_commit: 'off',
  // With these and segments of 1 MB, the log soon needs room too.
  wal_recycle: 'off',
  max_wal_size: '32MB',
  min_wal_size: '2MB',
  wal_keep_size: '32MB',
  shared_buffers: '16MB',
  // A killed server cannot remove its shared memory from /dev/shm.
  dynamic_shared_memory_type: 'mmap',
  // Or that memory, being in files, could not grow on a full disk.
  min_dynamic_shared_memory: '16MB',
  wal_retrieve_retry_interval: '100ms',
};

let clusters = 0;

/** A PostgreSQL server of the harness's own. */
export class Cluster {
  /** It only names the socket file. */
  readonly port = 5432 + clusters++;
  readonly process: Supervised;
  readonly #workspace: Workspace;
  readonly #path: string;

  private constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#path = join(workspace.data, `${this.port}`);
    const settings = Object.entries({ ...SETTINGS, port: this.port, unix_socket_directories: workspace.path });
    const args = ['-D', this.#path, ...settings.map(([name, value]) => `--${name}=${value}`)];
    this.process = new Supervised(program('postgres'), args, this.#asOwner);
    workspace.defer(() => this.remove());
  }

  static async create(workspace: Workspace): Promise<Cluster> {
    const cluster = new Cluster(workspace);
    const flags = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--locale=C', '--wal-segsize=1'];
    await cluster.#run('initdb', '--no-sync', ...flags);
    await cluster.start();
    return cluster;
  }

  get socket(): string {
    return join(this.#workspace.path, `.s.PGSQL.${this.port}`);
  }

  get #asOwner(): object {
    return { ...this.#workspace.owner, cwd: this.#workspace.path, env: {} };
  }

  /** Resolves once it answers. */
  async start(): Promise<void> {
    this.process.start();
    await this.sql('select');
  }

  /** Waits through a recovery, and runs the statement again if the connection is lost. */
  sql(text: string): Promise<pg.QueryResultRow[]> {
    return until(`PostgreSQL runs ${text}`, () => this.tryOnce(text));
  }

  /** Gives nothing if the server is down, out of space or in conflict with its recovery. */
  async tryOnce(text: string): Promise<pg.QueryResultRow[] | undefined> {
    const client = new pg.Client({ host: this.#workspace.path, port: this.port, user: 'postgres' });
    try {
      await client.on('error', () => {}).connect();
      return (await client.query(text)).rows ?? [];
    } catch (error) {
      if (error instanceof pg.DatabaseError && !/^(40|53|57)/.test(error.code as string)) throw error;
      return undefined;
    } finally {
      await client.end();
    }
  }

  /** The server then ends every other session, and recovers from its log. */
  async killOneProcess(): Promise<void> {
    const [writer] = await this.sql("select pid from pg_stat_activity where backend_type = 'background writer'");
    killIfAlive(writer?.pid);
    await until('PostgreSQL has noticed', async () => {
      return (await this.sql(`select from pg_stat_activity where pid = ${writer?.pid}`)).length === 0;
    });
  }

  /** From then on a commit waits for the standby. */
  async addSynchronousStandby(): Promise<Cluster> {
    const standby = new Cluster(this.#workspace);
    const source = [`--host=${this.#workspace.path}`, `--port=${this.port}`, '--username=postgres'];
    await this.sql("alter system set synchronous_standby_names = '*'");
    await this.sql('select pg_reload_conf()');
    await standby.#run(
      'pg_basebackup',
      ...source,
      '--write-recovery-conf',
      '--checkpoint=fast',
      '--no-sync',
      '--no-manifest',
    );
    await standby.start();
    await until('the standby is synchronous', async () => {
      return (await this.sql("select from pg_stat_replication where sync_state = 'sync'")).length > 0;
    });
    return standby;
  }

  async promote(): Promise<void> {
    await until('the standby is promoted', async () => {
      return (await this.sql('select not pg_is_in_recovery() or pg_promote() as done'))[0]?.done;
    });
  }

  async remove(): Promise<void> {
    await this.process.kill();
    // A killed server leaves its System V segment behind. The seventh line of this file ends with the id.
    const lockFile = join(this.#path, 'postmaster.pid');
    const segment = existsSync(lockFile) && readFileSync(lockFile, 'utf8').split('\n')[6]?.match(/\d+$/)?.[0];
    // The id is stale if the server was killed as it started.
    if (segment) await run('ipcrm', ['--shmem-id', segment]).catch(() => {});
    rmSync(this.#path, { recursive: true, force: true, maxRetries: 5 });
  }

  async #run(name: string, ...args: string[]): Promise<void> {
    await run(program(name), ['-D', this.#path, ...args], this.#asOwner);
  }
}

function program(name: string): string {
  const folder = findBinaries();
  if (folder === undefined)
    throw new Error("The fault harness needs PostgreSQL's programs: install PostgreSQL 15 or newer.");
  // A folder on the PATH may link to only some of them.
  return join(dirname(realpathSync(join(folder, 'postgres'))), name);
}
