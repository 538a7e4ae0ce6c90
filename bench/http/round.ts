import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from 'keyweave';
import { aws } from 'keyweave/aws';
import type { Server } from '../processes.ts';
import type { Scope } from '../scope.ts';
import { CONNECTIONS, ITEMS, type Workload } from './workloads.ts';
import { type Load, runLoad } from './wrk.ts';

/** A server that holds the workloads' table. */
export interface Store {
  readonly server: Server;
  readonly engine: Engine;
  readonly items: number;
}

export function storeAt({ closing }: Scope, server: Server, items = ITEMS): Store {
  return { server, engine: closing(aws({ endpoint: server.url })), items };
}

/** Puts a store under a workload, and checks what it holds afterwards. Each round needs a number of its own. */
export async function runRound(
  { folder }: Scope,
  { server, engine, items }: Store,
  workload: Workload,
  { round, seconds = 1, connections = CONNECTIONS }: { round: number; seconds?: number; connections?: number },
): Promise<Load> {
  const count = workload.requests ?? ITEMS;
  // A stride with no factor in common with the number of items visits them all, in scattered order.
  const idAt = (position: number): number => (((position % count) + round * (count + 4_000)) * 7_919) % items;
  const file = join(folder, 'requests');
  const bodies = Array.from({ length: count }, (_, position) =>
    JSON.stringify(workload.request(idAt(position), round)),
  );
  writeFileSync(file, bodies.join('\n'));
  const load = await runLoad(server.url, workload.operation, file, seconds, connections);
  assert.ok(load.answered > 0, `${server.url} answered nothing.`);
  // wrk draws the first request to try the script, and does not send it.
  const ids = Array.from({ length: load.answered }, (_, position) => idAt(position + 1));
  await workload.check(engine, ids, round);
  return load;
}
