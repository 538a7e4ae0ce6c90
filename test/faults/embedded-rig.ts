import { readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { diskFaults, killFaults, NO_DISK, startServers } from './common-faults.ts';
import type { Rig } from './exercise.ts';
import type { Server } from './server.ts';
import { until } from './until.ts';
import type { Workspace } from './workspace.ts';

/** Two servers on one directory: the owner runs the database, and its guest takes over when it ends. */
export async function embeddedRig(workspace: Workspace): Promise<Rig> {
  const disk = await workspace.mountDisk();
  const directory = join(workspace.data, 'embedded');
  const servers = startServers(workspace, '--data', directory);
  const owner = (): Server | undefined =>
    servers.find((server) => hasOpenFileIn(join(directory, 'postgres'), server.process.pid));
  const findOwner = (): Promise<Server> => until('a server runs the database', owner);
  const killOwner = async (): Promise<void> => (await findOwner()).restart();
  const faults: Rig['faults'] = {
    ...killFaults(servers),
    'kill the owner': killOwner,
    'kill the owner, and its heir as it recovers': async (dice) => {
      await killOwner();
      const heir = await findOwner();
      await sleep(dice.below(100));
      await heir.restart();
    },
    ...diskFaults(disk, {
      'kill the owner': async (dice, workload) => {
        // With no room, a database may be unable to start, so that neither server is its owner for long.
        await (owner() ?? dice.pick(servers)).restart();
        await workload.failed(4);
      },
    }),
  };
  return { servers, faults, leftOut: disk ? undefined : NO_DISK };
}

function hasOpenFileIn(folder: string, pid: number | undefined): boolean {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((name) => linkTarget(`/proc/${pid}/fd/${name}`).startsWith(folder));
  } catch {
    // It is not running.
    return false;
  }
}

function linkTarget(link: string): string {
  try {
    return readlinkSync(link);
  } catch {
    // The file was closed meanwhile.
    return '';
  }
}
