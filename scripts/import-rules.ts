import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { ts } from 'ts-morph';
import manifest from '../package.json' with { type: 'json' };

/** The other workspaces that each workspace may import. */
const WORKSPACES: Record<string, string[]> = {
  core: [],
  codegen: ['core'],
  'engine-postgres': ['core'],
  console: ['core'],
  cli: ['core', 'codegen', 'engine-postgres', 'console'],
};

/** The heavy dependencies, each with the one folder that may import it. */
const CONFINED: [dependency: RegExp, folder: string][] = [
  [/^@(aws-sdk|smithy)\//, 'packages/core/src/aws/'],
  [/^(ts-morph|jiti|sucrase)$/, 'packages/codegen/'],
  [/^(pg|@electric-sql\/pglite)$/, 'packages/engine-postgres/'],
  [/^commander$/, 'packages/cli/'],
];

const DECLARED = new Set(Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }));
/** Bundled for the browser at build time, so its libraries need not be installed with the package. */
const WEB_FOLDER = 'packages/console/web/';
const SQL_FOLDER = 'packages/engine-postgres/src/storage/';
const SQL =
  /\b(SELECT\s[\s\S]*\bFROM\s|SELECT\s+\w+\(|INSERT INTO\s|DELETE FROM\s|UPDATE\s+\S+\s+SET\s|(CREATE|ALTER|DROP) (TABLE|SCHEMA|INDEX)\s)/;

/** What a file, named from the repository's root, does against the layout in docs/contributing.md. */
export function violations(file: string, text: string): string[] {
  const specifiers = ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => fileName);
  const inWorkspace = file.startsWith('packages/');
  const found = specifiers.flatMap((specifier) => {
    const reason = (inWorkspace ? refuseInWorkspace : refuseInUserCode)(file, specifier);
    return reason ? [`${file} imports ${specifier}: ${reason}`] : [];
  });
  // What looks like SQL in the browser is PartiQL.
  if (inWorkspace && !file.startsWith(SQL_FOLDER) && !file.startsWith(WEB_FOLDER) && holdsSql(file, text)) {
    found.push(`${file} holds SQL, which belongs in ${SQL_FOLDER}`);
  }
  return found;
}

function refuseInWorkspace(file: string, specifier: string): string | undefined {
  const workspace = file.split('/')[1] ?? '';
  const isWeb = file.startsWith(WEB_FOLDER);
  if (isBuiltin(specifier)) return isWeb ? 'a browser has no such module' : undefined;
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(file), specifier);
    const allowed = target.startsWith(`packages/${workspace}/`) || target === 'package.json';
    return allowed ? undefined : 'a relative import stays inside its workspace';
  }
  const [first = '', second = ''] = specifier.split('/');
  if (first === '@keyweave') {
    return WORKSPACES[workspace]?.includes(second) ? undefined : `${workspace} may not depend on ${second}`;
  }
  const name = first.startsWith('@') ? `${first}/${second}` : first;
  const folder = CONFINED.find(([dependency]) => dependency.test(name))?.[1];
  if (folder && !file.startsWith(folder)) return `only ${folder} may`;
  if (isWeb && Object.hasOwn(manifest.devDependencies, name)) return undefined;
  return DECLARED.has(name) ? undefined : 'the root package.json does not list it as a dependency';
}

function refuseInUserCode(_file: string, specifier: string): string | undefined {
  return /^@keyweave\/|\/packages\//.test(specifier) ? 'use the public entry points' : undefined;
}

function holdsSql(file: string, text: string): boolean {
  const visit = (node: ts.Node): boolean | undefined =>
    ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)
      ? SQL.test(text.slice(node.getStart(source), node.end))
      : ts.forEachChild(node, visit);
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  return visit(source) ?? false;
}
