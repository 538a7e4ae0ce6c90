import { PGlite, type PGliteOptions } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { type DataDirectory, flushDescriptor } from './directory.ts';
import { emptyCluster } from './empty-cluster.ts';

/** Ends the thread at once. It must not throw, because PGlite swallows exceptions and carries on. */
export type Halt = (error: unknown) => never;

/** The status with which PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;

interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
}

/** Starts PostgreSQL in the given directory, or in memory. */
export async function startBackend(directory: DataDirectory | undefined, halt: Halt): Promise<PGlite> {
  let complaint = '';
  const options: PGliteOptions = {
    loadDataDir: directory === undefined || directory.isNew ? await emptyCluster() : undefined,
    onStderr: (line) => {
      complaint = /\b(?:FATAL|PANIC): .*/.exec(line)?.[0] ?? complaint;
      return false;
    },
    ...(directory && {
      fs: new FlushingFileSystem(directory.clusterPath, halt),
      // -F turns fsync off, and PGlite's fdatasync does nothing.
      startParams: [...PGlite.defaultStartParams.filter((flag) => flag !== '-F'), '-c', 'wal_sync_method=fsync'],
    }),
  };
  const explain = (error: unknown): unknown => (complaint === '' ? error : new Error(complaint));
  const backend = await PGlite.create(options).catch((error: unknown) => halt(explain(error)));

  // After a FATAL or PANIC, such as a failed write to the log, PGlite would go on serving from memory that is unsound.
  const step = backend.Module._PostgresMainLoopOnce;
  backend.Module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number }).status === SQL_ERROR_STATUS) throw error;
      halt(explain(error));
    }
  };
  return backend;
}

/** PGlite's file system for Node ignores fsync. This one passes it to the operating system. */
class FlushingFileSystem extends NodeFS {
  readonly #halt: Halt;

  constructor(path: string, halt: Halt) {
    super(path);
    this.#halt = halt;
  }

  override async init(...parameters: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...parameters);
    emscriptenOpts.preRun?.push((module) => {
      (module as unknown as { NODEFS: NodeFileSystem }).NODEFS.stream_ops.fsync = (stream) => this.#flush(stream.nfd);
    });
    return { emscriptenOpts };
  }

  #flush(descriptor: number): number {
    try {
      flushDescriptor(descriptor);
      return 0;
    } catch (error) {
      // After a failed fsync the kernel may have dropped the pages, so only recovery from the log is safe.
      return this.#halt(error);
    }
  }
}
