import { getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import { isGenericKey } from './names.ts';

// Tells the constant words in a key, such as the `ORDER#` of `ORDER#17`, from the values around them.

const WORD = /^["$]?[A-Za-z][A-Za-z_-]{0,39}"?$/;
const PREFIX = /^[A-Za-z]{1,24}(::?|[-_/~])(?=.)/;
/** More different words than this in one place are values. */
const MOST_WORDS = { leading: 60, last: 16 };
const TYPE_ATTRIBUTE = /^_*(entity|et|e?type|(entity|item|record|row|object)_?(type|name)|kind|typename|edb_e)_*$/i;

export function isTypeAttribute(name: string): boolean {
  return TYPE_ATTRIBUTE.test(name);
}

/** The parts of a key, each with the separator that ends it. */
function tokensOf(key: string): string[] {
  const separator = ['#', '|'].find((each) => key.includes(each));
  if (separator) return key.split(separator).map((part, at, all) => (at < all.length - 1 ? part + separator : part));
  const prefix = PREFIX.exec(key)?.[0];
  return prefix ? [prefix, key.slice(prefix.length)] : [key];
}

function wordOf(token: string, isLast: boolean): string {
  return isLast ? token : token.replace(/(::|.)$/, '');
}

/** ElectroDB puts its own names in keys, and each field's name before its value. */
function electroLabel(token: string, word: string, item: Item): string | undefined {
  const folded = word.toLowerCase();
  const own = `${item.__edb_e__?.S}_${item.__edb_v__?.S}`.toLowerCase();
  if (/[{}]/.test(word)) return undefined;
  if (folded.startsWith('$') || folded === own) return token;
  const lengths = Object.keys(item).map((name) => (folded.startsWith(`${name.toLowerCase()}_`) ? name.length + 1 : 0));
  return token.slice(0, Math.max(...lengths)) || undefined;
}

export interface Labelled {
  /** The constant text that starts at each offset. */
  readonly labels: ReadonlyMap<number, string>;
  /** The key, with `*` for each value. */
  readonly shape: string;
}

/** One key attribute, as all of a table's items use it. */
export class KeyLabels {
  /** Whether the attribute is made from other values, rather than being one. */
  readonly isComposed: boolean;
  /** Whether any of its keys has a `#`. */
  readonly isSeparated: boolean;
  /** How often each word occurs, by its place in the key. */
  readonly #words = new Map<string, Map<string, number>>();
  readonly #labelled = new Map<Item, Labelled>();

  constructor(
    readonly attribute: string,
    readonly isTablePartition: boolean,
    items: readonly Item[],
    /** The words that any of the table's keys start with. */
    readonly leading: Set<string>,
  ) {
    const keys = items.flatMap((item) => getOwn(item, attribute)?.S ?? []);
    this.isSeparated = keys.some((key) => key.includes('#'));
    const isElectro = items.some((item) => item.__edb_e__ && getOwn(item, attribute)?.S?.startsWith('$'));
    this.isComposed = keys.length > 0 && (this.isSeparated || isElectro || isGenericKey(attribute));
    for (const tokens of keys.map(tokensOf)) {
      for (const [position, token] of tokens.entries()) {
        const isLast = position === tokens.length - 1;
        const word = wordOf(token, isLast);
        if (!WORD.test(word)) continue;
        if (position === 0 && !isLast) leading.add(word);
        const counts = this.#words.get(`${position} ${isLast}`) ?? new Map<string, number>();
        this.#words.set(`${position} ${isLast}`, counts.set(word, (counts.get(word) ?? 0) + 1));
      }
    }
  }

  of(item: Item): Labelled {
    const labelled = this.#labelled.get(item) ?? this.#label(item);
    this.#labelled.set(item, labelled);
    return labelled;
  }

  #label(item: Item): Labelled {
    const labels = new Map<number, string>();
    const key = getOwn(item, this.attribute)?.S;
    if (key === undefined || !this.isComposed) return { labels, shape: '*' };
    const tokens = tokensOf(key);
    let [offset, shape, followsLabel] = [0, '', false];
    for (const [position, token] of tokens.entries()) {
      const isLast = position === tokens.length - 1;
      const word = wordOf(token, isLast);
      const isConstant = word === '' || this.#isLabel(word, position, isLast, followsLabel, item);
      const label = (item.__edb_e__ && electroLabel(token, word, item)) ?? (isConstant ? token : '');
      if (label) labels.set(offset, label);
      shape += label === token ? token : `${label}*${token.slice(word.length)}`;
      followsLabel = word !== '' && label === token;
      offset += token.length;
    }
    return { labels, shape };
  }

  #isLabel(word: string, position: number, isLast: boolean, followsLabel: boolean, item: Item): boolean {
    const counts = this.#words.get(`${position} ${isLast}`);
    if (!counts?.has(word) || counts.size > MOST_WORDS[isLast ? 'last' : 'leading']) return false;
    const isValue = Object.entries(item).some(
      ([name, { S }]) => S === word && name !== this.attribute && !isTypeAttribute(name) && !isGenericKey(name),
    );
    if (isValue) return false;
    if (followsLabel) return !isLast && this.leading.has(word);
    if (!isLast || word === word.toUpperCase()) return true;
    if (position === 0 && this.isTablePartition) return false;
    return word === word.toLowerCase() || (counts.get(word) as number) > 1 || position === 0;
  }
}
