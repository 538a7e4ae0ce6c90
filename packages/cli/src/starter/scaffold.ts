import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { APP, CONFIG, MANIFEST, MODEL, TSCONFIG } from './templates.ts';

export interface Scaffolded {
  written: string[];
  kept: string[];
  /** Whether the model is the starter's, and generating from it would overwrite nothing. */
  mayGenerate: boolean;
}

/** Adds the starter's files to a folder, around whatever is there. Without `starter`, only a project's own. */
export function scaffold(folder: string, { starter = true } = {}): Scaffolded {
  const present = readdirSync(folder);
  // A folder with a model or a config of its own would not match the starter's app.
  const own = present.filter((name) => name === 'model.ts' || name.startsWith('keyweave.config.'));
  const files = Object.entries({
    'package.json': MANIFEST,
    // In someone's project, a new tsconfig.json would change how their files compile.
    ...(!present.some((name) => /\.[cm]?[jt]sx?$|^src$/.test(name)) && { 'tsconfig.json': TSCONFIG }),
    ...(starter && own.length === 0 && { 'keyweave.config.ts': CONFIG, 'model.ts': MODEL, 'app.ts': APP }),
  });

  const written: string[] = [];
  const kept = [...own];
  for (const [name, text] of files) {
    if (starter && name === 'package.json' && present.every(isFromInstall) && adoptManifest(join(folder, name))) {
      written.push(name);
    } else if (present.includes(name)) {
      kept.push(name);
    } else {
      writeFileSync(join(folder, name), text, { flag: 'wx' });
      written.push(name);
    }
  }
  if (ignoreDataFolder(join(folder, '.gitignore'))) written.push('.gitignore');
  const hasOutput = present.includes('db.gen.ts') || present.includes('keyweave.lock.json');
  return { written, kept, mayGenerate: own.length === 0 && !hasOutput };
}

/** The packages that the starter imports, and that `folder` cannot resolve. */
export function missingPackages(folder: string): string[] {
  const { resolve } = createRequire(join(folder, 'package.json'));
  return ['keyweave', 'zod'].filter((name) => !resolve.paths(name)?.some((path) => existsSync(join(path, name))));
}

function isFromInstall(name: string): boolean {
  return /^(\.|node_modules$|package(-lock)?\.json$|pnpm-lock\.yaml$|yarn\.lock$|keyweave-.*\.tgz$)/.test(name);
}

/** `npm install` in an empty folder leaves a package.json of dependencies alone, under which top-level await fails. */
function adoptManifest(file: string): boolean {
  const manifest = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  if (!Object.keys(manifest).every((field) => /^(d|devD)ependencies$/.test(field))) return false;
  writeFileSync(file, `${JSON.stringify({ ...JSON.parse(MANIFEST), ...manifest }, null, 2)}\n`);
  return true;
}

function ignoreDataFolder(file: string): boolean {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  if (text !== undefined && /^\/?\.keyweave\/?\s*$/m.test(text)) return false;
  const before = text === undefined ? 'node_modules/\n' : /[^\n]$/.test(text) ? '\n' : '';
  appendFileSync(file, `${before}.keyweave/\n`);
  return true;
}
