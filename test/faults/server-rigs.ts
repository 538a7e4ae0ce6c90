import { setTimeout as sleep } from 'node:timers/promises';
import { Cluster } from './cluster.ts';
import { diskFaults, killFaults, NO_DISK, startServers } from './common-faults.ts';
import type { Fault, Rig } from './exercise.ts';
import { startPgBouncer } from './pgbouncer.ts';
import { type Commit, CommitProxy } from './proxy.ts';
import { until } from './until.ts';
import type { Dice } from './workload.ts';
import type { Workspace } from './workspace.ts';

/** Two servers on one PostgreSQL. */
export async function directRig(workspace: Workspace): Promise<Rig & { cluster: Cluster; proxy: CommitProxy }> {
  const disk = await workspace.mountDisk();
  const cluster = await Cluster.create(workspace);
  const { proxy, servers } = await startBehindProxy(workspace, cluster.socket);
  const faults = {
    ...killFaults(servers),
    ...cutFaults(proxy),
    ...crashFaults(cluster),
    ...diskFaults(disk, {
      // A new segment finds no room, which ends the server, and its recovery finds none either.
      'leave the log no room': async () => {
        const { pid } = cluster.process;
        await until('PostgreSQL has ended', async () => {
          await cluster.tryOnce("select pg_logical_emit_message(true, '', repeat('x', 1200000))");
          return cluster.process.pid !== pid || cluster.process.output.includes('PANIC');
        });
        cluster.process.output = '';
      },
    }),
  };
  return { servers, faults, cluster, proxy, leftOut: disk ? undefined : NO_DISK };
}

/** Two servers on one PostgreSQL, through PgBouncer in transaction mode. */
export async function pooledRig(workspace: Workspace): Promise<Rig> {
  const cluster = await Cluster.create(workspace);
  const pooler = startPgBouncer(workspace, cluster);
  const { proxy, servers } = await startBehindProxy(workspace, pooler.socket);
  const faults: Rig['faults'] = {
    ...killFaults(servers),
    ...cutFaults(proxy),
    ...crashFaults(cluster),
    'kill PgBouncer': () => pooler.process.kill().then(() => pooler.process.start()),
  };
  return { servers, faults };
}

/** Two servers on a primary with a synchronous standby. The proxy is the address that moves in a failover. */
export async function standbyRig(workspace: Workspace): Promise<Rig> {
  let primary = await Cluster.create(workspace);
  let standby = await primary.addSynchronousStandby();
  const { proxy, servers } = await startBehindProxy(workspace, primary.socket);
  const failOver = async (dice: Dice, beforePromotion = async (): Promise<unknown> => undefined): Promise<void> => {
    await primary.remove();
    primary = standby;
    proxy.target = primary.socket;
    await primary.start();
    await beforePromotion();
    await sleep(dice.below(300));
    await primary.promote();
    standby = await primary.addSynchronousStandby();
  };
  const faults: Rig['faults'] = {
    'point at the standby for a while': async (_, workload) => {
      proxy.target = standby.socket;
      proxy.cutAll();
      await workload.failed(20);
      // As when a name is changed in DNS, the connections to the standby stay open.
      proxy.target = primary.socket;
    },
    'promote the standby': (dice) => failOver(dice),
    'promote a standby that was down': async (dice) => {
      await standby.process.kill();
      await sleep(100 + dice.below(300));
      await failOver(dice);
    },
    'promote a standby that is behind in replay': async (dice, workload) => {
      await standby.sql('select pg_wal_replay_pause()');
      await workload.served();
      // The servers get to ask the standby, which must not answer from what it has replayed.
      await failOver(dice, () => workload.failed(20));
    },
  };
  return { servers, faults };
}

async function startBehindProxy(
  workspace: Workspace,
  socket: string,
): Promise<Pick<Rig, 'servers'> & { proxy: CommitProxy }> {
  const proxy = new CommitProxy(socket);
  const url = await proxy.listen();
  workspace.defer(() => proxy.close());
  return { proxy, servers: startServers(workspace, '--database', url) };
}

function crashFaults(cluster: Cluster): Rig['faults'] {
  return {
    'kill PostgreSQL': () => cluster.process.kill().then(() => cluster.start()),
    'kill one process of PostgreSQL': () => cluster.killOneProcess(),
  };
}

function cutFaults(proxy: CommitProxy): Rig['faults'] {
  const onNextCommit =
    (interfere: (commit: Commit, dice: Dice) => unknown): Fault =>
    async (dice) => {
      let interfering: Promise<unknown> | undefined;
      proxy.interference = (commit) => {
        proxy.interference = undefined;
        interfering = Promise.resolve(interfere(commit, dice)).then(() => {
          commit.near.destroy();
          commit.far.end();
        });
      };
      await until('a commit comes', () => interfering !== undefined);
      await interfering;
    };
  return {
    'cut a commit short': onNextCommit(({ far, writes, rest }, dice) => {
      const whole = Buffer.concat([writes, rest]);
      // Half the cuts are among the last messages, where a byte decides whether it commits.
      far.write(whole.subarray(0, -1 - dice.below(dice.pick([rest.length, whole.length]))));
    }),
    "cut off a commit's reply": onNextCommit(({ far, writes, rest, interceptReply }) => {
      far.write(Buffer.concat([writes, rest]));
      return interceptReply();
    }),
    'cut, and deliver the commit late': onNextCommit(async ({ near, far, writes, rest, interceptReply }, dice) => {
      const replied = interceptReply();
      near.destroy();
      await sleep(50 + dice.below(300));
      far.write(Buffer.concat([writes, rest]));
      await replied;
    }),
    'cut every connection': async () => proxy.cutAll(),
  };
}
