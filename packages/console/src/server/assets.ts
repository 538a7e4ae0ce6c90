import { readdirSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';

export interface Asset {
  readonly type: string;
  readonly body: Buffer;
}

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

// Every module of the package lands in dist/ itself.
const FOLDER = new URL(import.meta.url.endsWith('.ts') ? '../../../../dist/console/' : './console/', import.meta.url);

/** The built pages by their paths. They are read once, so that no request ever names a file. */
export function readAssets(): Map<string, Asset> {
  return new Map(
    readdirSync(FOLDER).map((name) => [
      `/assets/${name}`,
      { type: TYPES[extname(name)] ?? 'text/plain; charset=utf-8', body: readFileSync(new URL(name, FOLDER)) },
    ]),
  );
}
