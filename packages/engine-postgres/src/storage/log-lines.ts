// How a change is written in the log. This is part of the database's format: see docs/storage.md.
import type { Row } from './rows.ts';

/**
 * `write` and `expiry` changed the item. The other two changed nothing and are logged only in a global table, where
 * they may still be the last write: `rewrite` put the same item again, and `absence` deleted one that was not there.
 */
export type ChangeKind = 'write' | 'expiry' | 'rewrite' | 'absence';

export interface LogLine {
  readonly kind: ChangeKind;
  /** Whether the change came from another Region. */
  readonly foreign: boolean;
  /** Orders the writes to an item across Regions. It is empty unless the table is global. */
  readonly stamp: string;
  /** For an `absence`, the key alone. */
  readonly before: Row | undefined;
  readonly after: Row | undefined;
}

const LETTERS: Record<ChangeKind, string> = { write: 'w', expiry: 'e', rewrite: 'r', absence: 'a' };
const KINDS = new Map(Object.entries(LETTERS).map(([kind, letter]) => [letter, kind as ChangeKind]));

/** Stored text holds neither a tab nor a line break. */
export function printLine({ kind, foreign, stamp, before, after }: LogLine): string {
  return `${LETTERS[kind]}\t${foreign ? 'f' : ''}\t${stamp}\t${printRow(before)}\t${printRow(after)}`;
}

function printRow(row: Row | undefined): string {
  return row === undefined ? '\t' : `${row.size}\t${row.text}`;
}

export function parseLine(line: string): LogLine {
  const [letter, origin, stamp, oldSize, oldText, newSize, newText] = line.split('\t');
  return {
    kind: KINDS.get(letter as string) as ChangeKind,
    foreign: origin === 'f',
    stamp: stamp as string,
    before: oldText ? { size: Number(oldSize), text: oldText } : undefined,
    after: newText ? { size: Number(newSize), text: newText } : undefined,
  };
}
