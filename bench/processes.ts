import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'rolldown';

export interface Server {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

export function pathFromRoot(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export async function stopProcess(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit');
}

/** Runs Node with these arguments, and waits for it to print the loopback address that it listens on. */
export async function startServer(args: string[], env: Record<string, string> = {}): Promise<Server> {
  const child = spawn(process.execPath, args, {
    cwd: pathFromRoot(''),
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.once('exit', () => child.kill());
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/127\.0\.0\.1:\d+(\/#\S+)?/.exec(line)?.[0];
    if (url !== undefined) return { url, pid: child.pid as number, stop: () => stopProcess(child) };
  }
  throw new Error(`${args[0]} ended before it listened.`);
}

/** Runs a script on the built package, and parses the JSON that it prints. A TypeScript loader would add to its memory. */
export async function runCompiled<Result>(
  path: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<Result> {
  const { output } = await build({ input: pathFromRoot(path), external: /^(node:|[@a-z][\w@/-]*$)/, write: false });
  const options = { cwd: pathFromRoot(''), env: { ...process.env, ...env } };
  const script = ['--input-type=module', '--eval', output[0].code, ...args];
  return JSON.parse((await promisify(execFile)(process.execPath, script, options)).stdout);
}

/** dynalite in a process of its own: on disk at `path`, or in memory. */
export function startDynalite(path?: string): Promise<Server> {
  // Its own command cannot be told to pick a free port.
  const script = `
    const server = require('dynalite')(${JSON.stringify({ path, createTableMs: 0 })});
    server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;
  return startServer(['-e', script]);
}
