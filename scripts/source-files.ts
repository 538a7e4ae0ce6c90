import { existsSync, readdirSync } from 'node:fs';
import { sep } from 'node:path';

/** The matching files at any depth, in order, with forward slashes on every system. */
export function filesUnder(folder: string, pattern: RegExp): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => `${folder}/${path.replaceAll(sep, '/')}`)
    .filter((path) => pattern.test(path) && !/\/(node_modules|\.keyweave)\//.test(path))
    .sort();
}

/** The matching files of every workspace, without their tests. */
export function sourceFiles(pattern: RegExp): string[] {
  return filesUnder('packages', pattern).filter((path) => path.includes('/src/') && !path.endsWith('.test.ts'));
}
