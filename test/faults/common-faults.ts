// What the rigs on a PostgreSQL server and the embedded one have in common.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, Rig } from './exercise.ts';
import { Server } from './server.ts';
import type { Disk, Workspace } from './workspace.ts';

export const NO_DISK = 'This user may not mount a tmpfs, so no disk is filled.';

export function startServers(workspace: Workspace, ...flags: string[]): Server[] {
  const servers = [new Server(workspace.bin, flags), new Server(workspace.bin, flags)];
  for (const server of servers) {
    workspace.defer(() => server.kill());
    server.process.start();
  }
  return servers;
}

export function killFaults(servers: readonly Server[]): Rig['faults'] {
  return {
    'kill a server': (dice) => dice.pick(servers).restart(),
    'kill both servers': () => Promise.all(servers.map((server) => server.restart())),
  };
}

/** A disk that is full until writes have failed, alone and with each of these faults on top. */
export function diskFaults(disk: Disk | undefined, onTop: Rig['faults']): Rig['faults'] {
  if (disk === undefined) return {};
  const whileFull =
    (fault?: Fault): Fault =>
    async (dice, workload) => {
      await disk.fill(4096 * dice.below(16));
      await workload.failed(10);
      await fault?.(dice, workload);
      await sleep(dice.below(300));
      await disk.makeRoom();
    };
  const combined = Object.entries(onTop).map(([kind, fault]) => [`fill the disk, and ${kind}`, whileFull(fault)]);
  return { 'fill the disk': whileFull(), ...Object.fromEntries(combined) };
}
