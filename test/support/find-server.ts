import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { startCitusContainers } from './citus-containers.ts';

/** A PostgreSQL server in which `url` may create databases. */
export interface TestServer {
  url: string;
  /** Where it came from, for a report. */
  origin: string;
  /** Stops the server if it was started for us. */
  stop(): Promise<void>;
}

export const HOW_TO_PROVIDE_A_SERVER =
  'Set KEYWEAVE_TEST_DATABASE_URL, start Docker, or install PostgreSQL 15 or newer.';

/** The server named by the environment, else a container, else a throwaway cluster. All keep fsync on. */
export async function findServer(): Promise<TestServer | undefined> {
  const url = process.env.KEYWEAVE_TEST_DATABASE_URL;
  if (url) return { url, origin: 'KEYWEAVE_TEST_DATABASE_URL', stop: async () => {} };
  const citusImage = process.env.KEYWEAVE_TEST_CITUS_IMAGE;
  if (citusImage) return startCitusContainers(citusImage);
  if (await dockerRuns()) return startContainer();
  const binaries = findBinaries();
  return binaries === undefined ? undefined : startCluster(binaries);
}

async function dockerRuns(): Promise<boolean> {
  // Loading testcontainers takes a second, so first look for any sign of Docker.
  const sockets = ['/var/run/docker.sock', join(homedir(), '.docker/run/docker.sock')];
  if (!process.env.DOCKER_HOST && !sockets.some(existsSync)) return false;
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

async function startContainer(): Promise<TestServer> {
  const { PostgreSqlContainer } = await import('@testcontainers/postgresql');
  const container = await new PostgreSqlContainer('postgres:15').start();
  return {
    url: container.getConnectionUri(),
    origin: 'a postgres:15 container',
    stop: async () => void (await container.stop()),
  };
}

export function findBinaries(): string | undefined {
  // Debian keeps the server's programs off the PATH, in a folder for each major version.
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...versions.map((name) => join(debian, name, 'bin'))];
  return folders.find((folder) => ['initdb', 'postgres'].every((program) => existsSync(join(folder, program))));
}

async function startCluster(binaries: string): Promise<TestServer> {
  const folder = mkdtempSync(join(tmpdir(), 'keyweave-cluster-'));
  const owner = clusterOwner();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const run = (program: string, ...args: string[]): void =>
    void execFileSync(join(binaries, program), ['-D', 'data', ...args], { ...owner, cwd: folder, stdio: 'pipe' });

  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200`;
  run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--locale=C', '--no-sync');
  run('pg_ctl', '--wait', '--log=server.log', `--options=${settings}`, 'start');

  const remove = (): void => {
    process.off('exit', remove).off('SIGINT', interrupt).off('SIGTERM', interrupt);
    run('pg_ctl', '--wait', '--mode=immediate', 'stop');
    rmSync(folder, { recursive: true });
  };
  // pg_ctl detaches the server, which would otherwise outlive an interrupted run.
  const interrupt = (signal: NodeJS.Signals): void => {
    remove();
    process.kill(process.pid, signal);
  };
  process.on('exit', remove).on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    origin: `a throwaway cluster from ${binaries}`,
    stop: async () => remove(),
  };
}

/** Whom to run as, if not ourselves: PostgreSQL refuses to run as root. */
export function clusterOwner(): { uid: number; gid: number } | undefined {
  return process.getuid?.() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined;
}

function idOfNobody(flag: '-u' | '-g'): number {
  return Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
}

async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}
