// Most filters ask for a kind or a status. Stored text is what `JSON.stringify` prints, so such a test seldom needs to parse it.
import { type Condition, matches, type Operand } from '../expressions/index.ts';
import type { StoredItem } from './stored-item.ts';

/** Parsing once costs about as much as this many searches of the text. */
const MAX_SEARCHES = 8;

type Test = (stored: StoredItem) => boolean;

/** Gives the same answers as `matches`. */
export function storedFilter(condition: Condition): Test {
  switch (condition.kind) {
    case 'AND': {
      const tests = condition.conditions.map(storedFilter);
      return (stored) => tests.every((test) => test(stored));
    }
    case 'OR':
      return anyOf(condition.conditions.map(storedFilter));
    case 'IN':
      return condition.candidates.length > MAX_SEARCHES
        ? byParsing(condition)
        : anyOf(condition.candidates.map((candidate) => equality(condition.operand, candidate)));
    case '=':
      return equality(condition.left, condition.right);
    default:
      return byParsing(condition);
  }
}

function anyOf(tests: readonly Test[]): Test {
  return (stored) => tests.some((test) => test(stored));
}

function byParsing(condition: Condition): Test {
  return (stored) => matches(condition, stored.item);
}

function equality(left: Operand, right: Operand): Test {
  const parsing = byParsing({ kind: '=', left, right });
  if (left.kind !== 'path' || left.path.length > 1 || right.kind !== 'value') return parsing;
  if (right.value.S === undefined && right.value.BOOL === undefined) return parsing;
  const member = `${JSON.stringify(left.path[0])}:${JSON.stringify(right.value)}`;
  return (stored) => {
    if (stored.isParsed) return parsing(stored);
    const { text } = stored;
    const found = text.indexOf(member);
    if (found < 0) return false;
    // The same text may end a longer name, after an escaped quote, or be a member of a map.
    return text[found - 1] === '\\' || text.includes('"M":') ? parsing(stored) : true;
  };
}
