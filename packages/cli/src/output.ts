import { relative } from 'node:path';
import { inspect } from 'node:util';

export function printError(error: unknown): void {
  const brief = error instanceof Error && !process.env.KEYWEAVE_DEBUG;
  console.error(`error: ${brief ? error.message : inspect(error)}`);
}

/** A path as the user would type it from where they are. */
export function shortPath(path: string): string {
  return relative(process.cwd(), path) || '.';
}
