import { readFileSync } from 'node:fs';
import { ts } from 'ts-morph';

const parsed = new Map<string, ts.SourceFile>();

/** The stretch of `before` that must be replaced to give `after`. */
function changeBetween(before: string, after: string): ts.TextChangeRange {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  while (start + end < most && before.charCodeAt(before.length - 1 - end) === after.charCodeAt(after.length - 1 - end))
    end++;
  return { span: { start, length: before.length - start - end }, newLength: after.length - start - end };
}

/** A file's syntax tree. As in an editor, only what was edited since the last call is parsed again. */
export function parseFile(file: string, text = readFileSync(file, 'utf8')): ts.SourceFile {
  const known = parsed.get(file);
  if (known?.text === text) return known;
  // An update uses up the old tree, even if it fails.
  parsed.delete(file);
  const tree = known
    ? ts.updateSourceFile(known, text, changeBetween(known.text, text))
    : ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  parsed.set(file, tree);
  return tree;
}
