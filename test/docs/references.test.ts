import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ERROR_CODES } from '@keyweave/core/errors';
import { ROOT } from '../support/project.ts';
import { allPages, readPage } from './pages.ts';

function anchorsOf({ prose }) {
  return [...prose.matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? posix.join(posix.dirname(page.path), file) : page.path;
  if (!existsSync(join(ROOT, target))) return false;
  return !anchor || !target.endsWith('.md') || anchorsOf(readPage(target)).includes(anchor);
}

test.each(allPages())('the links of $path resolve', (page) => {
  const links = [...page.prose.replace(/`[^`\n]*`/g, '').matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)];
  expect(links.map(([, link]) => link).filter((link) => !resolves(page, link))).toEqual([]);
});

test('docs/errors.md has a heading or a table row for every error code', () => {
  const { prose } = readPage('docs/errors.md');
  expect(ERROR_CODES.filter((code) => !new RegExp(`^(#+|\\|) \`?${code}\\b`, 'm').test(prose))).toEqual([]);
});
