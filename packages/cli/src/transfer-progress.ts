import { MultiBar } from 'cli-progress';

const LOG_EVERY_MS = 10_000;

export interface Progress {
  /** `share` is from 0 to 1, where the end is known. */
  update(label: string, share?: number): void;
  /** Prints a line without breaking the bar. */
  log(line: string): void;
}

function inTerminal(): Progress & { stop(): void } {
  const bars = new MultiBar({ stream: process.stderr, clearOnComplete: true, linewrap: true });
  let bar: ReturnType<MultiBar['create']> | undefined;
  return {
    update(label, share): void {
      const format = share === undefined ? '{label}' : '{bar} {percentage}% {label}';
      bar ??= bars.create(1, 0, { label }, { format });
      bar.update(share ?? 0, { label });
    },
    log(line): void {
      if (bar) {
        bars.log(`${line}\n`);
        bars.update();
      } else {
        console.error(line);
      }
    },
    stop: (): void => bars.stop(),
  };
}

function inLog(): Progress & { stop?(): void } {
  let last = Date.now();
  return {
    update(label, share): void {
      if (Date.now() - last < LOG_EVERY_MS) return;
      last = Date.now();
      console.error(share === undefined ? label : `${Math.floor(share * 100)}% ${label}`);
    },
    log: console.error,
  };
}

/** Shows progress on standard error: a bar in a terminal, and otherwise a line now and then. */
export async function withProgress<Result>(work: (progress: Progress) => Promise<Result>): Promise<Result> {
  const progress = process.stderr.isTTY ? inTerminal() : inLog();
  try {
    return await work(progress);
  } finally {
    progress.stop?.();
  }
}
