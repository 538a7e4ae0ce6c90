import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { type Compiled, compile } from '../compile.ts';
import { HEADER } from '../emit/client-file.ts';
import type { EntityCache } from '../model/entity-cache.ts';
import type { ChangeClass, ModelChange } from '../plan/changes.ts';
import { lockText, parseLock, withoutRetired } from '../plan/lock.ts';
import { modelError, Problem, problemsIn } from '../problem.ts';
import type { Project } from './config.ts';
import { Declarations } from './declarations.ts';
import { loadModule } from './load-module.ts';
import { parseFile } from './parse-file.ts';
import type { QuickTransform } from './quick-transform.ts';
import { readSource } from './read-source.ts';

export interface GenerateResult {
  /** The files that were written, or with `check`, that would be. */
  readonly changed: string[];
  readonly entities: number;
  readonly tables: string[];
  /** How the model differs from the one that the lock file was written for. */
  readonly changes: { readonly class: ChangeClass; readonly subject: string; readonly summary: string }[];
  /** The model's source files. */
  readonly sources: string[];
}

/** A checkout on Windows may have changed the line ends, which is no reason to write. */
function readIfPresent(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, 'utf8').replaceAll('\r\n', '\n') : undefined;
}

function shown(file: string): string {
  return relative(process.cwd(), file);
}

function modelImport({ model, out, importExtension }: Project): string {
  const path = relative(dirname(out), model).replaceAll(sep, '/');
  const specifier = path.replace(/\.([cm]?)tsx?$/, (whole, flavour) =>
    importExtension === '.ts' ? whole : flavour ? `.${flavour}js` : importExtension,
  );
  return specifier.startsWith('../') ? specifier : `./${specifier}`;
}

function report(problems: readonly Problem[], model: string, sources: Set<string>): string {
  const declarations = new Declarations([...sources].map((file) => parseFile(file)));
  const lines = problems.map(({ site, message, remedy }) => {
    const node = declarations.nodeOf(site);
    const file = node?.getSourceFile();
    const line = node && file && file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
    const place = file ? `${shown(file.fileName)}:${line}` : shown(model);
    return `${place}: ${[site.name, ...site.path].join('.')}: ${message}.\n  ${remedy}`;
  });
  return lines.join('\n');
}

/** Loads and compiles a project's model, and writes nothing. It adds the model's files to `sources`. */
export async function compileProject(
  project: Project,
  sources = new Set<string>(),
  { freeRetired, shortcuts }: GenerateOptions = {},
): Promise<Compiled> {
  if (!existsSync(project.model))
    throw modelError(
      `There is no model at ${shown(project.model)}. Run \`keyweave init\`, or set \`model\` in keyweave.config.ts.`,
    );
  const exports = await loadModule(project.model, sources, shortcuts?.transform).catch((error) => {
    const place = [...sources].flatMap((file) =>
      (error?.stack ?? '')
        .split(`${file}:`)
        .slice(1, 2)
        .map((rest: string) => `${shown(file)}:${Number.parseInt(rest, 10)}`),
    );
    throw modelError(
      `${place.at(-1) ?? shown(project.model)}: the model could not be loaded: ${error?.message}`,
      error,
    );
  });
  const previous = readIfPresent(project.lockFile);
  const lock = previous === undefined ? undefined : parseLock(previous, shown(project.lockFile));
  try {
    return compile(
      exports,
      lock && freeRetired ? withoutRetired(lock) : lock,
      modelImport(project),
      readSource(sources),
      shortcuts?.entities,
    );
  } catch (error) {
    throw modelError(report(problemsIn(error), project.model, sources));
  }
}

export interface GenerateOptions {
  readonly check?: boolean | undefined;
  /** Goes ahead with changes that would strand or hide stored items. */
  readonly acceptDataLoss?: boolean | undefined;
  /** Lets new patterns take the places of those that were retired before. */
  readonly freeRetired?: boolean | undefined;
  /** For a process that generates many times. They change nothing in the output. */
  readonly shortcuts?: { readonly transform: QuickTransform; readonly entities: EntityCache } | undefined;
}

function refuseStranding(changes: readonly ModelChange[], model: string, sources: Set<string>): void {
  const problems = changes.flatMap(({ site, summary, remedy }) => (remedy ? new Problem(site, summary, remedy) : []));
  if (problems.length === 0) return;
  const way =
    'If there is no data worth keeping, `keyweave push --reset` starts afresh, and `keyweave generate --accept-data-loss` only generates.';
  throw modelError(`${report(problems, model, sources)}\n${way}`);
}

export async function generate(
  project: Project,
  options: GenerateOptions = {},
  sources = new Set<string>(),
): Promise<GenerateResult> {
  const { check, acceptDataLoss } = options;
  const { tables, source, lock, changes } = await compileProject(project, sources, options);
  if (!acceptDataLoss) refuseStranding(changes, project.model, sources);
  const previous = readIfPresent(project.out);
  if (previous?.trim() && !previous.includes(HEADER))
    throw modelError(`${shown(project.out)} was not generated by Keyweave, so it is left alone. Set another \`out\`.`);
  const changed: string[] = [];
  // The lock goes first: a client must never be newer than the record of where it stores things.
  for (const [file, text, old] of [
    [project.lockFile, lockText(lock), readIfPresent(project.lockFile)],
    [project.out, source, previous],
  ] as const) {
    if (old === text) continue;
    changed.push(file);
    if (check) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}.tmp`, text);
    renameSync(`${file}.${process.pid}.tmp`, file);
  }
  return {
    changed,
    tables: tables.map(({ name }) => name),
    changes: changes.map(({ site, summary, class: kind }) => ({
      class: kind,
      subject: [site.name, ...site.path].join('.'),
      summary,
    })),
    entities: tables.flatMap((table) => table.entities).length,
    sources: [...sources],
  };
}
