import { Project, tool } from '../support/project.ts';
import { type Page, readPage } from './pages.ts';

const FILE_LINE = /^\s*\/\/ ([\w/-]+(?:\.[\w-]+)*\.ts)\b/;
const IMPORT_LINE = /^import .*;$/;

const MANIFEST = '{ "type": "module" }';
// An example ends before optimising the embedded database's WebAssembly could pay, and that would take most of its time.
const NODE = [process.execPath, '--liftoff-only'];
const PEERS = ['electrodb', 'dynamodb-toolbox', 'dynamodb-onetable'];

const OPEN_DB = `import { postgres as examplePostgres } from 'keyweave/postgres';
import { createDb as createExampleDb } from './db.gen.js';
const db = createExampleDb(examplePostgres({ memory: true }));
await db.push();
`;

const TSCONFIG = {
  compilerOptions: {
    target: 'es2023',
    module: 'nodenext',
    moduleDetection: 'force',
    types: ['node'],
    strict: true,
    skipLibCheck: true,
  },
};

/** The files that a page's TypeScript blocks add up to, by the convention in docs/contributing.md. */
export function assemble({ path, blocks }: Page): Record<string, string> {
  const files: Record<string, string> = {};
  let current = 'app.ts';
  for (const { info, code, line } of blocks) {
    const [language, marker] = info;
    if ((language !== 'ts' && language !== 'typescript') || marker === 'fragment') continue;
    if (marker === 'check') {
      files[`line-${line}.ts`] = code;
    } else if (marker === undefined) {
      current = FILE_LINE.exec(code)?.[1] ?? current;
      files[current] = append(files[current] ?? '', code);
    } else {
      throw new Error(`${path}:${line}: a block is marked "check" or "fragment", not "${marker}".`);
    }
  }
  return files;
}

/** Generates, type-checks and runs a page's examples. Resolves to what they printed, or rejects with the fault. */
export async function runExamples(page: Page): Promise<string> {
  const files = assemble(page);
  for (const [name, code] of Object.entries(files)) {
    if (/^(app|line-\d+)\.ts$/.test(name) && usesUndeclaredDb(code))
      files[name] = `${OPEN_DB}${code}await db.close();\n`;
  }
  const project = new Project().link(...PEERS);
  try {
    project.write({ ...files, 'package.json': MANIFEST, 'tsconfig.json': JSON.stringify(TSCONFIG) });
    if ('model.ts' in files) {
      await project.run(tool('keyweave', 'generate'));
    } else {
      readmeFiles ??= generateReadmeModel();
      project.write(await readmeFiles);
    }
    await project.run(tool('tsc', '--pretty'));
    const output = 'app.ts' in files ? await project.run([...NODE, 'app.js']) : '';
    checkPrinted(files['app.ts'] ?? '', output);
    return output;
  } finally {
    await project.remove();
  }
}

/** Generated once, as many pages share it. */
let readmeFiles: Promise<Record<string, string>> | undefined;

async function generateReadmeModel(): Promise<Record<string, string>> {
  const project = new Project().link();
  try {
    project.write({ 'package.json': MANIFEST, 'model.ts': assemble(readPage('README.md'))['model.ts'] ?? '' });
    await project.run(tool('keyweave', 'generate'));
    return { 'model.ts': project.read('model.ts'), 'db.gen.ts': project.read('db.gen.ts') };
  } finally {
    await project.remove();
  }
}

function checkPrinted(code: string, output: string): void {
  const lines = output.split('\n');
  let next = 0;
  for (const [, expected = ''] of code.matchAll(/\/\/ prints: (.*)$/gm)) {
    next = lines.indexOf(expected, next) + 1;
    if (next === 0) throw new Error(`The page says that it prints "${expected}", but it printed:\n${output}`);
  }
}

/** A block may repeat an earlier block's import, so as to read well alone. */
function append(file: string, code: string): string {
  const earlier = new Set(file.split('\n'));
  const lines = code.split('\n').filter((line) => !(IMPORT_LINE.test(line) && earlier.has(line)));
  return file + lines.join('\n');
}

function usesUndeclaredDb(code: string): boolean {
  return /(?<![\w/])db\b/.test(code) && !/^(export |await )?(const|let|using) db\b/m.test(code);
}
