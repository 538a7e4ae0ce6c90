import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from 'ts-morph';
import { ROOT } from '../support/project.ts';
import { readPage } from './pages.ts';

const readJson = (name) => JSON.parse(readFileSync(join(ROOT, name), 'utf8'));
const { paths } = readJson('tsconfig.json').compilerOptions;
const ENTRY_POINTS = Object.keys(readJson('package.json').exports)
  .map((subpath) => subpath.replace('.', 'keyweave'))
  .filter((name) => !['keyweave/runtime', 'keyweave/package.json'].includes(name));

const project = new Project({ tsConfigFilePath: join(ROOT, 'tsconfig.json'), skipAddingFilesFromTsConfig: true });
project.compilerOptions.set({ noLib: true, types: [] });
const sourceOf = (path) => project.addSourceFileAtPath(join(ROOT, path));
// All are added first, as each addition makes TypeScript check afresh.
const entrySources = new Map(ENTRY_POINTS.map((name) => [name, sourceOf(paths[name][0])]));

function sectionOf(heading) {
  const sections = readPage('docs/api.md').prose.split(/^## /m);
  return sections.find((text) => text.startsWith(`${heading}\n`)) ?? '';
}

const namesIn = (text) => [...text.matchAll(/`(\w+)[^`]*`/g)].map(([, name]) => name);

describe.each(ENTRY_POINTS)('docs/api.md, for %s,', (entryPoint) => {
  const exported = () =>
    entrySources
      .get(entryPoint)
      .getExportSymbols()
      .map((symbol) => symbol.getName());

  test('names every export', () => {
    const named = namesIn(sectionOf(entryPoint));
    expect(exported()).not.toEqual([]);
    expect(exported().filter((name) => !named.includes(name))).toEqual([]);
  });

  test('has no row for what is not exported', () => {
    const firstCells = sectionOf(entryPoint).match(/^\|[^|]*/gm) ?? [];
    expect(namesIn(firstCells.join('')).filter((name) => !exported().includes(name))).toEqual([]);
  });
});

test('docs/api.md names every method of the client and its queries', () => {
  const methods = ['types.ts', 'query-types.ts']
    .flatMap((file) => sourceOf(`packages/core/src/client/${file}`).getInterfaces())
    .flatMap((declaration) => declaration.getMethods().map((method) => method.getName()));
  const named = namesIn(sectionOf('The generated file'));
  expect(methods).toEqual(expect.arrayContaining(['upsert', 'page']));
  expect(methods.filter((name) => !named.includes(name))).toEqual([]);
});
