import { isDeepStrictEqual } from 'node:util';
import { type Step, unexplainedStep } from './linearizability.ts';
import { ACCOUNTS, type Item, type StreamChange, writerOf } from './table.ts';
import type { History, Write } from './workload.ts';

/** What the callers were told, and what the database holds once they have stopped. */
export interface Evidence extends History {
  readonly items: ReadonlyMap<string, Item>;
  readonly index: readonly Item[];
  readonly stream: readonly StreamChange[];
  /** The stream as it was read during the faults. */
  readonly followed: readonly StreamChange[];
}

/** For each promise that was broken, the ways in which it was. */
export type Violations = Record<string, string[]>;

export function violations(evidence: Evidence): Violations {
  const recorded = new Map(evidence.stream.map((change, position) => [changeId(change), position]));
  const positionOf = (write: Write): number | undefined => recorded.get(writeId(write));
  const found = {
    writes: [...lostOrInvented(evidence, positionOf)],
    transactions: [...partialTransactions(evidence, positionOf)],
    index: [...wrongEntries(evidence)],
    stream: [...brokenStream(evidence), ...misordered(evidence, positionOf)],
    linearizability: [...unexplained(evidence)],
    replies: evidence.oddReplies,
  };
  return Object.fromEntries(Object.entries(found).filter(([, ways]) => ways.length > 0));
}

type PositionOf = (write: Write) => number | undefined;

// A delete leaves no id behind, so it is known by the write that it removed.
function writeId({ key, found, left }: Pick<Write, 'key' | 'found' | 'left'>): string {
  return left === null ? `the delete of ${found} at ${key}` : `the write ${left} to ${key}`;
}

function changeId({ Keys, OldImage, NewImage }: StreamChange): string {
  return writeId({ key: Keys.pk.S, found: writerOf(OldImage), left: writerOf(NewImage) });
}

function* lostOrInvented({ writes }: Evidence, positionOf: PositionOf): Generator<string> {
  for (const write of writes) {
    if (write.left === null && !write.found) continue;
    const happened = positionOf(write) !== undefined;
    if (write.outcome === 'done' && !happened) yield `${writeId(write)} was acknowledged, and has no record`;
    if (write.outcome === 'refused' && happened) yield `${writeId(write)} was refused, and has a record`;
  }
}

function* partialTransactions(
  { writes, items, transfers, totals }: Evidence,
  positionOf: PositionOf,
): Generator<string> {
  for (const write of writes) {
    if (write.transaction !== undefined && items.has(write.transaction) !== (positionOf(write) !== undefined))
      yield `only one of ${writeId(write)} and its receipt is there`;
  }
  for (const account of ACCOUNTS) {
    let due = 0;
    for (const [id, { from, to, amount }] of transfers)
      if (items.has(id)) due += account === to ? amount : account === from ? -amount : 0;
    const balance = Number(items.get(account)?.balance?.N ?? 0);
    if (balance !== due) yield `${account} has ${balance}, and its receipts add up to ${due}`;
  }
  for (const total of totals) if (total !== 0) yield `the accounts were read with a total of ${total}`;
}

function* wrongEntries({ items, index }: Evidence): Generator<string> {
  const due = new Map([...items].filter(([, item]) => item.shelf));
  for (const entry of index) {
    if (isDeepStrictEqual(entry, due.get(entry.pk.S))) due.delete(entry.pk.S);
    else yield `${entry.pk.S} has an entry from ${writerOf(entry)} that should not be there`;
  }
  for (const key of due.keys()) yield `${key} has no entry`;
}

function* brokenStream({ stream, followed, items }: Evidence): Generator<string> {
  const replayed = new Map<string, Item | undefined>();
  const seen = new Set<string>();
  let last = -1n;
  for (const change of stream) {
    const id = changeId(change);
    if (seen.has(id)) yield `${id} is recorded twice`;
    if (!isDeepStrictEqual(change.OldImage, replayed.get(change.Keys.pk.S)))
      yield `${id} does not follow the record before it`;
    if (BigInt(change.SequenceNumber) <= last) yield `the sequence number of ${id} does not rise`;
    last = BigInt(change.SequenceNumber);
    seen.add(id);
    replayed.set(change.Keys.pk.S, change.NewImage);
  }
  for (const key of new Set([...items.keys(), ...replayed.keys()]))
    if (!isDeepStrictEqual(items.get(key), replayed.get(key))) yield `replaying does not give the item at ${key}`;
  if (!isDeepStrictEqual(followed, stream))
    yield 'a reader that kept up saw other records than one that came afterwards';
}

function* misordered({ writes }: Evidence, positionOf: PositionOf): Generator<string> {
  const recorded = writes.filter((write) => positionOf(write) !== undefined);
  const latestStart = new Map<string, number>();
  for (const write of recorded.sort((left, right) => Number(positionOf(left)) - Number(positionOf(right)))) {
    const start = latestStart.get(write.key) ?? 0;
    if (write.end < start) yield `${writeId(write)} is recorded after a write that was sent once it had ended`;
    latestStart.set(write.key, Math.max(start, write.start));
  }
}

function* unexplained({ writes, reads, items }: Evidence): Generator<string> {
  const histories = new Map<string, Step[]>([...items.keys(), ...writes.map(({ key }) => key)].map((key) => [key, []]));
  for (const step of [...writes.filter(({ outcome }) => outcome !== 'refused'), ...reads]) {
    if (!histories.has(step.key)) histories.set(step.key, []);
    histories.get(step.key)?.push(step);
  }
  for (const [key, history] of histories) {
    const finalScan = { start: 2 ** 50, end: 2 ** 50 + 1, found: writerOf(items.get(key)) };
    const step = unexplainedStep([...history, finalScan]);
    if (step) yield `no order of the history of ${key} explains ${JSON.stringify(step)}`;
  }
}
