// Builds the workspaces into dist/, which is all that the `keyweave` package ships.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, posix } from 'node:path';
import { type BuildOptions, build } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import tsconfig from '../tsconfig.json' with { type: 'json' };
import { buildConsole } from './build-console.ts';
import { filesUnder } from './source-files.ts';

/** Each entry point of package.json by its name in dist/, with the source that tsconfig.json maps it to. */
const entries: Record<string, string> = {};
for (const [specifier, [source]] of Object.entries(tsconfig.compilerOptions.paths)) {
  const subpath = specifier.replace(/^keyweave/, '.');
  if (source && subpath in manifest.exports) entries[subpath.slice(2) || 'index'] = source;
}

rmSync('dist', { recursive: true, force: true });
// As a module of its own, `documentClient` is left out of an application's bundle along with its import of lib-dynamodb.
const documentClient = { 'document-client': './packages/core/src/aws/document-client.ts' };
await build(bundle('esm', 'js', { ...entries, ...documentClient, bin: './packages/cli/src/bin.ts' }));
await build(bundle('cjs', 'cjs', entries));
// The embedded engine starts its thread from a file beside its own module, and every module lands in dist/ itself.
await build(bundle('esm', 'mjs', { 'embedded-worker': './packages/engine-postgres/src/embedded/worker.ts' }));
await buildConsole('dist/console');
emitDeclarations();

function bundle(format: 'esm' | 'cjs', extension: string, input: Record<string, string>): BuildOptions {
  return {
    input,
    platform: 'node',
    // An import that cannot be resolved is only a warning by default, and would ship.
    onLog: (level, log, handle) => handle(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log),
    external: (id) => !isAbsolute(id) && !/^(\.|@keyweave\/)/.test(id),
    output: {
      dir: 'dist',
      format,
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `[name]-[hash].${extension}`,
      // Stock jest forbids import().
      dynamicImportInCjs: false,
    },
  };
}

/** One tree of CommonJS declarations serves both formats, so that a type is the same type through either. */
function emitDeclarations(): void {
  mkdirSync('dist/types');
  const config = {
    extends: '../tsconfig.json',
    compilerOptions: {
      noEmit: false,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: '../packages',
      outDir: 'types',
    },
    include: [],
    files: Object.values(entries).map((source) => posix.join('..', source)),
  };
  writeFileSync('dist/tsconfig.json', JSON.stringify(config));
  // Type errors are for `npm run typecheck` to report.
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'dist', '--noCheck'], { stdio: 'inherit' });
  rmSync('dist/tsconfig.json');

  for (const file of filesUnder('dist/types', /\.d\.ts$/)) {
    const text = readFileSync(file, 'utf8').replace(
      /(?<=(?:from |import\(|import |module )['"])(\.[^'"]*\.ts|@keyweave\/[^'"]+)(?=['"])/g,
      (specifier) => shippedSpecifier(file, specifier),
    );
    writeFileSync(file, text);
    renameSync(file, file.replace(/\.ts$/, '.cts'));
  }
  for (const [name, source] of Object.entries(entries)) {
    const text = `export * from '${source.replace('./packages', './types').replace(/\.ts$/, '.cjs')}';\n`;
    writeFileSync(`dist/${name}.d.ts`, text);
    writeFileSync(`dist/${name}.d.cts`, text);
  }
}

function shippedSpecifier(file: string, specifier: string): string {
  if (specifier.startsWith('.')) return specifier.replace(/\.ts$/, '.cjs');
  const [, workspace, ...path] = specifier.split('/');
  return `./${posix.relative(posix.dirname(file), `dist/types/${workspace}/src/${path.join('/') || 'index'}.cjs`)}`;
}
