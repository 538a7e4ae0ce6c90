import { execFile } from 'node:child_process';
import { chownSync, cpSync, mkdirSync, mkdtempSync, rmSync, statfsSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { clusterOwner } from '../support/find-server.ts';
import { until } from './until.ts';

export const run = promisify(execFile);

const DISK_BYTES = 2 ** 30;

export interface Disk {
  /** Leaves about this many bytes free. */
  fill(freeBytes: number): Promise<unknown>;
  makeRoom(): Promise<unknown>;
}

/** The temporary folder of one run, and all that must be undone after it. */
export class Workspace {
  readonly path = mkdtempSync(join(tmpdir(), 'keyweave-faults-'));
  /** A copy of the build's command, so that a rebuild does not disturb a long run. */
  readonly bin = join(this.path, 'dist/bin.js');
  readonly data = join(this.path, 'data');
  readonly owner = clusterOwner();
  readonly #undo: (() => unknown)[] = [() => rmSync(this.path, { recursive: true, maxRetries: 5 })];

  constructor(build = 'dist') {
    cpSync(build, join(this.path, 'dist'), { recursive: true, filter: (path) => !/\/(types|console)$/.test(path) });
    for (const name of ['node_modules', 'package.json']) symlinkSync(resolve(name), join(this.path, name));
    mkdirSync(this.data);
    if (this.owner) for (const folder of [this.path, this.data]) chownSync(folder, this.owner.uid, this.owner.gid);
  }

  defer(undo: () => unknown): void {
    this.#undo.push(undo);
  }

  async close(): Promise<void> {
    for (const undo of this.#undo.splice(0).reverse()) await undo();
  }

  /** Puts `data` on a tmpfs, where this user may mount one. It is filled by shrinking it, so no real disk can fill. */
  async mountDisk(): Promise<Disk | undefined> {
    const succeeds = (...args: string[]): Promise<boolean> =>
      run('mount', [...args, this.data]).then(
        () => true,
        () => false,
      );
    if (!(await succeeds('-t', 'tmpfs', '-o', `size=${DISK_BYTES}`, 'keyweave-faults'))) return undefined;
    this.defer(() => run('umount', ['--lazy', this.data]));
    // It fails if the files have outgrown the size meanwhile.
    const resize = (bytes: () => number): Promise<boolean> =>
      until('the disk is resized', () => succeeds('-o', `remount,size=${bytes()}`));
    const usedBytes = (): number => {
      const { blocks, bfree, bsize } = statfsSync(this.data);
      return (blocks - bfree) * bsize;
    };
    return { fill: (freeBytes) => resize(() => usedBytes() + freeBytes), makeRoom: () => resize(() => DISK_BYTES) };
  }
}
