import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/project.ts';

export interface Block {
  /** The words after the opening fence: the language, then any marker. */
  info: string[];
  code: string;
  line: number;
}

export interface Page {
  /** From the repository's root. */
  path: string;
  blocks: Block[];
  /** The text outside the blocks. */
  prose: string;
}

const FENCED = /^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm;

export function readPage(path: string): Page {
  return parsePage(path, readFileSync(join(ROOT, path), 'utf8'));
}

export function parsePage(path: string, text: string): Page {
  const blocks = [...text.matchAll(FENCED)].map(({ 3: info = '', 4: code = '', index }) => ({
    info: info.trim().split(/\s+/),
    code,
    line: text.slice(0, index).split('\n').length,
  }));
  return { path, blocks, prose: text.replace(FENCED, '') };
}

export function allPages(): Page[] {
  const markdownIn = (folder: string): string[] =>
    readdirSync(join(ROOT, folder)).filter((name) => name.endsWith('.md'));
  return [...markdownIn('.'), ...markdownIn('docs').map((name) => `docs/${name}`)].map(readPage);
}
