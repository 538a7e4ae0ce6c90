import { readFileSync } from 'node:fs';
import { ts } from 'ts-morph';
import type { ModelSource } from '../schema/model-source.ts';
import { Declarations } from './declarations.ts';
import { OutputTypes } from './output-types.ts';
import { parseFile } from './parse-file.ts';

function docCommentOf(node: ts.Node): string | undefined {
  const holder = ts.isCallExpression(node) ? ts.findAncestor(node, ts.isVariableStatement) : node;
  const { text } = node.getSourceFile();
  const range = holder && ts.getLeadingCommentRanges(text, holder.pos)?.at(-1);
  const comment = range && text.slice(range.pos, range.end);
  return comment?.startsWith('/**')
    ? comment
        .slice(3, -2)
        .replace(/^[ \t]*\*(?: |$)/gm, '')
        .trim()
    : undefined;
}

/** Reads a model's files only as far as their text shows a need. */
export function readSource(sources: Iterable<string>): ModelSource {
  const files = [...sources].filter((file) => /\.[cm]?[jt]sx?$/.test(file));
  const texts = files.map((file) => readFileSync(file, 'utf8'));
  const declarations = texts.some((text) => text.includes('/**'))
    ? new Declarations(files.map((file, position) => parseFile(file, texts[position])))
    : undefined;
  const hasBrands = texts.some((text) => /\.brand\s*[<(]/.test(text));
  let types: OutputTypes | undefined;
  const checked = (): OutputTypes => (types ??= new OutputTypes(files));
  return {
    docOf(site) {
      const node = site.path.length === 0 ? declarations?.callOf(site) : declarations?.nodeOf(site, { exact: true });
      return node && docCommentOf(node);
    },
    typeAt: (entity, steps) => checked().typeAt(entity, steps),
    brandsAt: (entity, steps) => (hasBrands ? checked().brandsAt(entity, steps) : []),
  };
}
