import { readFileSync } from 'node:fs';
import { violations } from '../../scripts/import-rules.ts';
import { filesUnder, sourceFiles } from '../../scripts/source-files.ts';

test('the workspaces, examples and benchmarks keep to the import rules', () => {
  const code = /\.tsx?$/;
  const files = [
    ...sourceFiles(code),
    ...['packages/console/web', 'examples', 'bench'].flatMap((folder) => filesUnder(folder, code)),
  ];
  expect(files).toContain('packages/core/src/index.ts');
  expect(files.flatMap((file) => violations(file, readFileSync(file, 'utf8')))).toEqual([]);
});

test.each([
  ['packages/core/src/a.ts', "import { a } from '@keyweave/codegen';", 'core may not depend on codegen'],
  ['packages/core/src/a.ts', "export * from '../../codegen/src/index.ts';", 'stays inside its workspace'],
  ['packages/core/src/a.ts', "await import('@aws-sdk/client-dynamodb');", 'only packages/core/src/aws/'],
  ['packages/codegen/src/a.ts', "import pg from 'pg';", 'only packages/engine-postgres/'],
  ['packages/cli/src/a.ts', "import fc from 'fast-check';", 'does not list it'],
  ['packages/engine-postgres/src/a.ts', "query('SELECT item FROM items');", 'holds SQL'],
  ['packages/console/web/a.tsx', "import fs from 'node:fs';", 'a browser has no such module'],
  ['packages/console/src/a.ts', "import { h } from 'preact';", 'does not list it'],
  ['examples/a/main.ts', "import { a } from '@keyweave/core';", 'public entry points'],
])('%s may not hold %s', (file, text, reason) => {
  expect(violations(file, text)).toEqual([expect.stringContaining(reason)]);
});
