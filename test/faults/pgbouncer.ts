import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Cluster } from './cluster.ts';
import { Supervised } from './supervised.ts';
import type { Workspace } from './workspace.ts';

const PORT = 6432;

export const PGBOUNCER = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find(existsSync);

/** PgBouncer in transaction mode, with few sessions taken in turn, so that a client seldom gets the same one twice. */
export function startPgBouncer(workspace: Workspace, cluster: Cluster): { socket: string; process: Supervised } {
  if (PGBOUNCER === undefined) throw new Error('PgBouncer is not installed.');
  const file = join(workspace.path, 'pgbouncer.ini');
  const lines = [
    '[databases]',
    `postgres = host=${workspace.path} port=${cluster.port} user=postgres`,
    '[pgbouncer]',
    `unix_socket_dir = ${workspace.path}`,
    `listen_port = ${PORT}`,
    'auth_type = any',
    'pool_mode = transaction',
    'default_pool_size = 4',
    'server_round_robin = 1',
    // By default it waits 15 s before it tries a server again.
    'server_login_retry = 1',
  ];
  writeFileSync(file, `${lines.join('\n')}\n`);
  const pooler = new Supervised(PGBOUNCER, [file], { ...workspace.owner, cwd: workspace.path, env: {} });
  workspace.defer(() => pooler.kill());
  pooler.start();
  return { socket: join(workspace.path, `.s.PGSQL.${PORT}`), process: pooler };
}
