import { type KeyField, type KeyTemplate, type PatternIr, templatesOf } from '../model/ir.ts';
import { listedTexts, stepsOf } from './key-forms.ts';

// Two templates overlap if some key fits both. A search walks both at once, so that it can show such a key.

/** The characters that may come next in a key, and where they lead. */
interface State {
  /** Each test leads to a state, by number. */
  readonly moves: [allows: (character: string) => boolean, to: number][];
  /** States that follow without a character. */
  readonly skips: number[];
}

/** The keys that a template can write, or a few more. State 0 is the start, and the last is the end. */
function automaton({ literals, fields }: KeyTemplate): State[] {
  const states: State[] = [{ moves: [], skips: [] }];
  const add = (): number => states.push({ moves: [], skips: [] }) - 1;
  const step = (from: number, allows: (character: string) => boolean, repeats = false): number => {
    const to = add();
    if (repeats) states[from]?.skips.push(to);
    states[repeats ? to : from]?.moves.push([allows, to]);
    return to;
  };
  const spell = (from: number, text: string): number =>
    [...text].reduce((at, wanted) => step(at, (character) => character === wanted), from);
  let at = spell(0, literals[0] as string);
  for (const [position, field] of fields.entries()) {
    const texts = listedTexts(field);
    if (texts) {
      const ends = texts.map((text) => spell(at, text));
      at = add();
      for (const end of ends) states[end]?.skips.push(at);
    } else {
      for (const [characters, repeats] of stepsOf(field)) {
        const form = new RegExp(characters, 'su');
        at = step(at, (character) => form.test(character), repeats);
      }
    }
    at = spell(at, literals[position + 1] as string);
  }
  return states;
}

function search(a: KeyTemplate, b: KeyTemplate): string | undefined {
  const [left, right] = [automaton(a), automaton(b)];
  const texts = [a, b].flatMap(({ literals, fields }) => [
    ...literals,
    ...fields.flatMap((field) => listedTexts(field) ?? []),
  ]);
  const alphabet = new Set(['x', '1', '2', 'O', ...texts.join('')]);
  const seen = new Set<number>();
  const queue: [number, number, string][] = [[0, 0, '']];
  for (const [i, j, text] of queue) {
    const id = (i * right.length + j) * 2 + Math.sign(text.length);
    if (seen.has(id)) continue;
    seen.add(id);
    if (i === left.length - 1 && j === right.length - 1 && text !== '') return text;
    const [from, other] = [left[i], right[j]] as [State, State];
    for (const to of from.skips) queue.push([to, j, text]);
    for (const to of other.skips) queue.push([i, to, text]);
    for (const [allows, to] of from.moves) {
      for (const [alsoAllows, otherTo] of other.moves) {
        const character = [...alphabet].find((each) => allows(each) && alsoAllows(each));
        if (character !== undefined) queue.push([to, otherTo, text + character]);
      }
    }
  }
  return undefined;
}

/** Whether a template's schema rules out another's constant key, as a UUID rules out `PROFILE`. */
export function refusesConstant(
  { literals, fields }: KeyTemplate,
  { literals: [constant = ''], fields: none }: KeyTemplate,
): boolean {
  if (none.length > 0 || fields.length !== 1) return false;
  const text = constant.slice(literals[0]?.length, constant.length - (literals[1]?.length ?? 0));
  return !text.includes('$') && fields[0]?.accepts?.(text) === false;
}

function arePrefixRelated(a: KeyTemplate | undefined, b: KeyTemplate | undefined): boolean {
  const [left = '', right = ''] = [a?.literals[0], b?.literals[0]];
  return left.startsWith(right) || right.startsWith(left);
}

/** A key that both templates can write. */
export function commonKey(a: KeyTemplate, b: KeyTemplate): string | undefined {
  if (a.type !== 'S') return '1';
  if (!arePrefixRelated(a, b)) return undefined;
  const key = search(a, b);
  return key === undefined || refusesConstant(a, b) || refusesConstant(b, a) ? undefined : key;
}

/** The templates as stored, with the shard number that a sharded partition key ends in. */
export function storedTemplates(pattern: PatternIr): KeyTemplate[] {
  const [first, ...rest] = templatesOf(pattern) as [KeyTemplate];
  if (pattern.shards === undefined) return [first, ...rest];
  const shard: KeyField = {
    field: {
      name: 'shard',
      attribute: 'shard',
      type: { kind: 'number', input: '' },
      optional: false,
      inputOptional: false,
    },
    encoding: 'partitionNumber',
    ordered: false,
  };
  return [
    {
      ...first,
      literals: [...first.literals.slice(0, -1), `${first.literals.at(-1)}#`, ''],
      fields: [...first.fields, shard],
    },
    ...rest,
  ];
}

/** Whether a query of one pattern could meet the other's items, were they in one index. */
export function rangesOverlap(a: PatternIr, b: PatternIr): boolean {
  if (!arePrefixRelated(a.sort[0], b.sort[0]) || !arePrefixRelated(a.partition[0], b.partition[0])) return false;
  return commonKey(storedTemplates(a)[0] as KeyTemplate, storedTemplates(b)[0] as KeyTemplate) !== undefined;
}

/** A primary key that both entities can write. */
export function collision(a: PatternIr, b: PatternIr): string[] | undefined {
  if (!rangesOverlap(a, b)) return undefined;
  const theirs = storedTemplates(b);
  const keys = storedTemplates(a).map((template, position) => commonKey(template, theirs[position] as KeyTemplate));
  return keys.includes(undefined) ? undefined : (keys as string[]);
}
