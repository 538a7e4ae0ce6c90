import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Engine } from '@keyweave/core/engine/engine';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Config } from '@keyweave/core/model/config';
import { loadModule } from './load-module.ts';

const CONFIG_NAMES = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `keyweave.config.${extension}`);
const OPTION_TYPES: Readonly<Record<string, string>> = {
  model: 'string',
  out: 'string',
  engine: 'function',
  tablePrefix: 'string',
  encryptionKeys: 'function',
  importExtension: 'string',
};

/** A config with its defaults filled in. Paths are absolute. */
export interface Project {
  readonly configFile: string | undefined;
  readonly model: string;
  readonly out: string;
  readonly lockFile: string;
  readonly importExtension: string;
  readonly tablePrefix: string;
  readonly engine?: (() => Engine) | undefined;
  readonly encryptionKeys?: Config['encryptionKeys'] | undefined;
}

function invalid(message: string, cause?: unknown): KeyweaveError {
  return new KeyweaveError('InvalidConfig', message, { cause });
}

async function readConfig(file: string): Promise<Config> {
  if (!existsSync(file)) throw invalid(`There is no config file at ${file}`);
  const exports = await loadModule(file).catch((error) => {
    throw invalid(`${file} could not be loaded: ${error.message}`, error);
  });
  const config = exports.default as Config;
  if (typeof config !== 'object' || config === null)
    throw invalid(`${file} must have \`export default defineConfig({ … })\``);
  for (const [name, value] of Object.entries(config)) {
    if (!Object.hasOwn(OPTION_TYPES, name))
      throw invalid(`${file}: there is no option "${name}". Use any of ${Object.keys(OPTION_TYPES).join(', ')}`);
    if (typeof value !== OPTION_TYPES[name]) throw invalid(`${file}: ${name} must be a ${OPTION_TYPES[name]}`);
  }
  return config;
}

function isInModulePackage(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  if (existsSync(manifest)) return /"type"\s*:\s*"module"/.test(readFileSync(manifest, 'utf8'));
  return dirname(folder) !== folder && isInModulePackage(dirname(folder));
}

export async function loadConfig({
  cwd,
  configPath,
}: {
  cwd: string;
  configPath?: string | undefined;
}): Promise<Project> {
  const configFile =
    configPath === undefined ? CONFIG_NAMES.map((name) => join(cwd, name)).find(existsSync) : resolve(cwd, configPath);
  const config = configFile === undefined ? {} : await readConfig(configFile);
  const root = configFile === undefined ? cwd : dirname(configFile);
  const model = resolve(root, config.model ?? 'model.ts');
  const out = resolve(root, config.out ?? 'db.gen.ts');
  const importExtension =
    config.importExtension ?? (/\.mts$/.test(out) || isInModulePackage(dirname(out)) ? '.js' : '');
  return {
    configFile,
    model,
    out,
    lockFile: join(root, 'keyweave.lock.json'),
    importExtension,
    tablePrefix: config.tablePrefix ?? '',
    engine: config.engine,
    encryptionKeys: config.encryptionKeys,
  };
}
