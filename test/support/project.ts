import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DUMMY_AWS_ACCOUNT } from './dummy-aws.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const TOOLS = {
  keyweave: join(ROOT, 'dist/bin.js'),
  tsx: join(ROOT, 'node_modules/tsx/dist/cli.mjs'),
  tsc: join(ROOT, 'node_modules/typescript/bin/tsc'),
  jest: join(ROOT, 'node_modules/jest/bin/jest.js'),
};

type Variables = Record<string, string | undefined>;

export interface Outcome {
  code: number | null;
  /** Standard output and standard error, as a terminal would show them. */
  output: string;
}

export interface Running {
  child: ChildProcess;
  ended: Promise<Outcome>;
  /** The first match in the output after the previous one. Rejects if the process ends without it. */
  waitFor(pattern: RegExp): Promise<RegExpExecArray>;
}

/** A user's folder, outside the repository. */
export class Project {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'keyweave-project-')));
  readonly #started: Running[] = [];

  /** Stands in for an install, which takes far longer: `keyweave` is then the repository's dist/. */
  link(...morePackages: string[]): this {
    mkdirSync(this.path('node_modules'));
    symlinkSync(ROOT, this.path('node_modules/keyweave'), 'junction');
    for (const name of ['zod', 'pg', '@types', '@aws-sdk', ...morePackages]) {
      symlinkSync(join(ROOT, 'node_modules', name), this.path(`node_modules/${name}`), 'junction');
    }
    return this;
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  write(files: Record<string, string>): this {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
    return this;
  }

  start([program = '', ...args]: string[], variables: Variables = {}): Running {
    const env = { ...userEnvironment(), ...variables };
    const child = spawn(program, args, { cwd: this.folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    let seen = 0;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output += text;
        child.emit('output');
      });
    }
    const ended = once(child, 'close').then(([code]) => ({ code, output }));
    const waitFor = async (pattern: RegExp): Promise<RegExpExecArray> => {
      for (;;) {
        const match = pattern.exec(output.slice(seen));
        if (match) {
          seen += match.index + match[0].length;
          return match;
        }
        const outcome = await Promise.race([once(child, 'output'), ended]);
        if ('code' in outcome) throw new Error(`The process ended before it printed ${pattern}:\n${output}`);
      }
    };
    const running = { child, ended, waitFor };
    this.#started.push(running);
    return running;
  }

  /** The output of a command that must succeed. */
  async run(command: string[], variables?: Variables): Promise<string> {
    const { code, output } = await this.start(command, variables).ended;
    if (code !== 0) throw new Error(`${command.join(' ')} exited with ${code}:\n${output}`);
    return output;
  }

  async remove(): Promise<void> {
    for (const { child } of this.#started) child.kill('SIGKILL');
    await Promise.allSettled(this.#started.map(({ ended }) => ended));
    rmSync(this.folder, { recursive: true });
  }
}

/** The command line that runs one of the repository's tools. */
export function tool(name: keyof typeof TOOLS, ...args: string[]): string[] {
  return [process.execPath, TOOLS[name], ...args];
}

/** Without what npm and jest add for this repository, and with no way to an AWS account. */
function userEnvironment(): Variables {
  const ours = /^(AWS_|JEST_|TSX_|NODE_ENV$|FORCE_COLOR$|npm_(package|lifecycle|command|config_local_prefix))/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name))),
    ...DUMMY_AWS_ACCOUNT,
    AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  };
}
