import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

const RESTART_MILLISECONDS = 100;
const KEPT_OUTPUT = 4000;

/** A program that is started again whenever it ends, as by a service manager. */
export class Supervised {
  /** The end of what it has printed, over all its runs. */
  output = '';
  readonly #spawn: () => ChildProcess;
  #child: ChildProcess | undefined;
  #restart: NodeJS.Timeout | undefined;
  #wanted = false;

  constructor(program: string, args: string[], options: SpawnOptions, onStart?: (child: ChildProcess) => void) {
    this.#spawn = () => {
      const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
      onStart?.(child);
      return child;
    };
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  start(): void {
    this.#wanted = true;
    if (this.#child) return;
    clearTimeout(this.#restart);
    const child = this.#spawn();
    this.#child = child;
    child.stderr?.on('data', (text) => {
      this.output = `${this.output}${text}`.slice(-KEPT_OUTPUT);
    });
    child.once('exit', () => {
      this.#child = undefined;
      if (this.#wanted) this.#restart = setTimeout(() => this.start(), RESTART_MILLISECONDS);
    });
  }

  /** `kill -9` for it and its children. It stays down until `start`. */
  async kill(): Promise<void> {
    this.#wanted = false;
    clearTimeout(this.#restart);
    const child = this.#child;
    if (child === undefined) return;
    const exited = once(child, 'exit');
    // Stopped, it can neither start more children nor learn of their end.
    child.kill('SIGSTOP');
    const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').match(/\d+/g) ?? [];
    for (const pid of children) killIfAlive(Number(pid));
    child.kill('SIGKILL');
    await exited;
  }
}

export function killIfAlive(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
