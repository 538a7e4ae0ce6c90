// Citus belongs to a database, so each test database needs a namesake on every worker, and a list of nodes of its own.
import { sql } from './sql.ts';

export interface CitusNode {
  host: string;
  port: number;
}

/** Few, since each costs a table on a worker. */
const SHARDS = 8;

/** `describe`, skipped unless the global set-up found a coordinator with two workers or more. */
export function describeOnCitus(name: string, body: () => void): void {
  (process.env.KEYWEAVE_TEST_ON_CITUS ? describe : describe.skip)(`${name} (needs Citus)`, body);
}

/** The coordinator and then its workers, or none if this database lacks the extension. */
export async function citusNodes(url: string): Promise<CitusNode[]> {
  if ((await sql(url, "select from pg_extension where extname = 'citus'")).length === 0) return [];
  return sql(
    url,
    "select nodename as host, nodeport as port from pg_dist_node where noderole = 'primary' order by groupid",
  );
}

/** Goes through the coordinator, as the workers' addresses may mean nothing here. */
export async function runOnWorkers(url: string, workers: readonly CitusNode[], command: string): Promise<string[]> {
  const replies = await sql(url, 'select success, result from master_run_on_worker($1, $2, $3, true)', [
    workers.map((worker) => worker.host),
    workers.map((worker) => worker.port),
    workers.map(() => command),
  ]);
  const failure = replies.find((reply) => !reply.success);
  if (failure) throw new Error(`A Citus worker refused "${command}": ${failure.result}`);
  return replies.map((reply) => reply.result);
}

/** `url` names an empty database that every node has. */
export async function joinNodes(url: string, [coordinator, ...workers]: readonly CitusNode[]): Promise<void> {
  await sql(
    url,
    `create extension if not exists citus; alter database ${new URL(url).pathname.slice(1)} set citus.shard_count = ${SHARDS}`,
  );
  await runOnWorkers(url, workers, 'create extension if not exists citus');
  await sql(url, 'select citus_set_coordinator_host($1, $2)', [coordinator?.host, coordinator?.port]);
  for (const { host, port } of workers) await sql(url, 'select citus_add_node($1, $2)', [host, port]);
}
