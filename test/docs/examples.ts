import { Project, tool } from '../support/project.ts';
import { type Page, readPage } from './pages.ts';

const FILE_LINE = /^\s*\/\/ ([\w/-]+(?:\.[\w-]+)*\.ts)\b/;
const IMPORT_LINE = /^import .*;$/;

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
    noEmit: true,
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
  files['model.ts'] ??= assemble(readPage('README.md'))['model.ts'] ?? '';

  const project = new Project().link();
  try {
    project.write({ ...files, 'package.json': '{ "type": "module" }', 'tsconfig.json': JSON.stringify(TSCONFIG) });
    await project.run(tool('keyweave', 'generate'));
    await project.run(tool('tsc', '--pretty'));
    return 'app.ts' in files ? await project.run(tool('tsx', 'app.ts')) : '';
  } finally {
    await project.remove();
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
