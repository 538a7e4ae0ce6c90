import { readFileSync } from 'node:fs';
import { Node, type PropertyAssignment, SyntaxKind } from 'ts-morph';
import type { ModelSource } from '../schema/model-source.ts';
import { Declarations } from './declarations.ts';
import { OutputTypes } from './output-types.ts';

function docCommentOf(node: Node): string | undefined {
  const holder = Node.isCallExpression(node) ? node.getFirstAncestorByKind(SyntaxKind.VariableStatement) : node;
  const comment = (holder as PropertyAssignment | undefined)?.getLeadingCommentRanges().at(-1)?.getText();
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
  const declarations = texts.some((text) => text.includes('/**')) ? new Declarations(files) : undefined;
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
