import { type AttributeValue, getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { attributesOf } from '../model/ir.ts';
import { type Group, groupBy, type TableFacts } from './draft.ts';
import { valuesByName } from './infer-schema.ts';
import { isTypeAttribute } from './key-labels.ts';
import { isGenericKey } from './names.ts';
import type { Facet, TableSample } from './sample.ts';

const MOST_ENTITIES = 200;
const ELECTRO_MARKER = ['__edb_e__', '__edb_v__'];
/** As many kinds of key as this, alike but for one word and with the same attributes, are one entity's. */
const ALIKE = { byFirstWords: 4, byLastWord: 2 };
const EXAMPLES: Readonly<Record<string, AttributeValue>> = {
  N: { N: '1' },
  B: { B: 'AA==' },
  BOOL: { BOOL: true },
  NULL: { NULL: true },
  L: { L: [] },
  M: { M: {} },
  SS: { SS: ['a'] },
  NS: { NS: ['1'] },
  BS: { BS: ['AA=='] },
};

/** The attributes that may name each item's entity, likeliest first. */
export function markerChoices({ items }: TableSample, facts: TableFacts): string[][] {
  const values = valuesByName(items);
  const isFit = (name: string): boolean =>
    values.get(name)?.every(({ S }) => S) === true && !attributesOf(facts.key).includes(name);
  const isTelling = (name: string): boolean => {
    const kinds = new Set(values.get(name)?.map(({ S }) => S)).size;
    const isCommon = (values.get(name)?.length ?? 0) * 2 > items.length;
    return isCommon && kinds <= MOST_ENTITIES && (kinds > 1 || /^_|entity/i.test(name));
  };
  const isElectro =
    ELECTRO_MARKER.every(isFit) &&
    items.every((item) => (item.__edb_e__ === undefined) === (item.__edb_v__ === undefined));
  const others = [...values.keys()].filter(
    (name) => isTypeAttribute(name) && !ELECTRO_MARKER.includes(name) && isFit(name) && isTelling(name),
  );
  return [...(isElectro ? [ELECTRO_MARKER] : []), ...others.map((name) => [name])];
}

function shapeOf(item: Item, { key, labels }: TableFacts): string {
  return attributesOf(key)
    .map((name) => labels.get(name)?.of(item).shape)
    .join('\n');
}

/** Joins the groups whose keys differ only in a word that is more likely a value, such as a colour or a country. */
function joinAlike(groups: Item[][], facts: TableFacts, word: RegExp, least: number): Item[][] {
  const keys = attributesOf(facts.key);
  const likeness = (items: Item[]): string => {
    const names = [...valuesByName(items).keys()].filter((name) => !keys.includes(name));
    const shape = shapeOf(items[0] as Item, facts);
    return JSON.stringify(names.length === 0 ? shape : [shape.replace(word, ''), names.sort()]);
  };
  return groupBy(groups, likeness).flatMap((alike) => (alike.length >= least ? [alike.flat()] : alike));
}

function byShape(items: readonly Item[], facts: TableFacts): Item[][] {
  const shaped = groupBy(items, (item) => shapeOf(item, facts));
  const byLastWord = joinAlike(shaped, facts, /[\w"-]+$/, ALIKE.byLastWord);
  const groups = joinAlike(byLastWord, facts, /[\w"-]+/g, ALIKE.byFirstWords);
  return groups.length > MOST_ENTITIES ? [[...items]] : groups;
}

/** Splits a table's items by their marker, if they have this one, or else by facet and by the shape of their keys. */
export function groupItems(sample: TableSample, facts: TableFacts, markerNames: readonly string[]): Group[] {
  const facetOf = new Map(sample.facets.flatMap((facet) => facet.items.map((item) => [item, facet] as const)));
  const isMarked = (item: Item): boolean => markerNames.some((name) => getOwn(item, name));
  const markerOf = (item: Item): Record<string, string> =>
    Object.fromEntries(markerNames.map((name) => [name, item[name]?.S as string]));
  const marked = groupBy(sample.items.filter(isMarked), (item) => JSON.stringify(markerOf(item))).map(
    (items): Group => {
      const marker = markerOf(items[0] as Item);
      return { items, marker, title: Object.values(marker)[0], facet: facetOf.get(items[0] as Item) };
    },
  );
  const unmarked = sample.items.filter((item) => !isMarked(item));
  const shaped = groupBy(unmarked, (item) => JSON.stringify(facetOf.get(item)?.name ?? null)).flatMap((items) => {
    const facet = facetOf.get(items[0] as Item);
    const parts = byShape(items, facts);
    return parts.map(
      (part): Group => ({ items: part, ...(facet && parts.length === 1 && { facet, title: facet.name }) }),
    );
  });
  return [...marked, ...shaped];
}

/** A stand-in for the items of a facet that has none, or with no facet, of an empty table. */
export function assumedGroup({ declared }: TableSample, facts: TableFacts, facet: Facet | undefined): Group {
  const item: Item = {};
  const keys = attributesOf(facts.key);
  const textFor = (name: string): string => `v00000${[...name].map((each) => each.codePointAt(0)).join('')}`;
  const indexKeys = facet ? [] : facts.keyTypes.keys();
  for (const name of [...keys, ...indexKeys, ...(facet?.attributes ?? declared.keys())]) {
    const type = facts.keyTypes.get(name) ?? declared.get(name) ?? 'S';
    setOwn(item, name, getOwn(EXAMPLES, type) ?? { S: textFor(name) });
  }
  for (const [position, name] of keys.entries()) {
    const alias = facet?.aliases[position];
    if (!alias || alias === name || isGenericKey(alias) || facts.keyTypes.get(name) !== 'S') continue;
    const parts = alias.split('#').map((part) => {
      const field = /^\$?[{<](.*)[>}]$/.exec(part)?.[1] ?? (/^[A-Z_]*$/.test(part) ? undefined : part);
      return field === undefined ? part : textFor(field);
    });
    item[name] = { S: parts.join('#') };
  }
  return { items: [item], title: facet?.name, facet, isAssumed: true };
}
