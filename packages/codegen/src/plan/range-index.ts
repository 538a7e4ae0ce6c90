import type { PatternIr } from '../model/ir.ts';

export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** For each pattern, the others whose text begins with its own, or with which its own begins. */
function prefixRelated(patterns: readonly PatternIr[], part: 'partition' | 'sort'): Map<PatternIr, PatternIr[][]> {
  const byText = new Map<string, PatternIr[]>();
  for (const pattern of patterns) addTo(byText, pattern[part][0]?.literals[0] ?? '', pattern);
  const related = new Map<string, PatternIr[][]>();
  // In sorted order, a text's prefixes are those on the way to it.
  let prefixes: string[] = [];
  for (const text of [...byText.keys()].sort()) {
    prefixes = prefixes.filter((prefix) => text.startsWith(prefix));
    const own = byText.get(text) as PatternIr[];
    related.set(text, [own, ...prefixes.map((prefix) => byText.get(prefix) as PatternIr[])]);
    for (const prefix of prefixes) related.get(prefix)?.push(own);
    prefixes.push(text);
  }
  return new Map([...byText].flatMap(([text, all]) => all.map((each) => [each, related.get(text) as PatternIr[][]])));
}

function count(lists: readonly PatternIr[][]): number {
  return lists.reduce((sum, list) => sum + list.length, 0);
}

/**
 * Gives, for one of `patterns`, the others whose ranges it might overlap, in no set order. Most differ in the text that
 * a key starts with, so this spares comparing every pair.
 */
export function neighboursAmong(patterns: readonly PatternIr[]): (pattern: PatternIr) => PatternIr[] {
  const [byPartition, bySort] = [prefixRelated(patterns, 'partition'), prefixRelated(patterns, 'sort')];
  return (pattern) => {
    const [one = [], other = []] = [byPartition.get(pattern), bySort.get(pattern)];
    return (count(one) < count(other) ? one : other).flat().filter((each) => each !== pattern);
  };
}
