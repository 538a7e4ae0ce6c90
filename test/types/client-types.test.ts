import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const root = resolve(__dirname, '../..');
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'keyweave-types-')));
const STRICTEST = { exactOptionalPropertyTypes: true, noUnusedLocals: true, noUnusedParameters: true };

async function run(...args) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: folder }).catch((error) => error);
  return stdout + stderr;
}

function configure(name, options) {
  const config = {
    extends: join(root, 'tsconfig.json'),
    compilerOptions: { types: ['node'], ...options },
    include: ['*.ts'],
    exclude: [],
  };
  writeFileSync(join(folder, name), JSON.stringify(config));
  return name;
}

/** Users get Keyweave as declarations, so what their options make of its source is no concern. */
function ownErrors(output) {
  return output.split(/\n(?=\S)/).filter((error) => error.trim() && !error.startsWith('..'));
}

beforeAll(async () => {
  cpSync(join(__dirname, 'project'), folder, { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  configure('tsconfig.json', {});
  const tsx = [join(root, 'node_modules/tsx/dist/cli.mjs'), '--tsconfig', join(root, 'tsconfig.json')];
  expect(await run(...tsx, join(root, 'packages/cli/src/bin.ts'), 'generate')).toMatch(/Wrote .*db\.gen\.ts/);
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ['strict', {}],
  ['the strictest options', STRICTEST],
])('the client infers what users expect, and refuses misuse, under %s', async (_, options) => {
  const output = await run(
    join(root, 'node_modules/typescript/bin/tsc'),
    '-p',
    configure('check.json', options),
    '--pretty',
    'false',
  );
  expect(ownErrors(output)).toEqual([]);
});

test('so it does with the JavaScript compiler that ts-morph has', async () => {
  const script = `
    const project = new (require('ts-morph').Project)({ tsConfigFilePath: 'tsconfig.json' });
    for (const file of ['model.ts', 'db.gen.ts', 'usage.ts']) {
      const found = project.getProgram().getSemanticDiagnostics(project.getSourceFileOrThrow(file));
      for (const each of found) console.log(file, each.getLineNumber(), each.getCode());
    }`;
  expect(await run('-e', script)).toBe('');
});

test('comments and descriptions in the model are on the declarations that editors show', () => {
  const client = readFileSync(join(folder, 'db.gen.ts'), 'utf8');
  expect(client).toContain('/** Someone who can sign in. */\nexport interface User {');
  expect(client).toContain('/** Where receipts go. */\n  email: string;');
  expect(client).toContain('/** As shown *\\/ to others. */\n  name: string;');
  expect(client).toMatch(/The fulfilment queue\.[^/]*\/\n {2}byStatus\(/);
  expect(client).toContain('/** All that an organisation has. */\n  Org(');
});
