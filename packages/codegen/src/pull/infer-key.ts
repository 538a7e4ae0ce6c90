import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import type { RawKeyFormat } from '@keyweave/core/model/options';
import type { FieldDraft, KeyDraft, TableFacts } from './draft.ts';
import { type FoundTemplate, folded, inferTemplate, type LetterCase } from './infer-template.ts';
import type { KeyLabels } from './key-labels.ts';
import { camelCase, isGenericKey, Names } from './names.ts';

export interface KeySearch {
  readonly facts: TableFacts;
  readonly items: readonly Item[];
  /** Those that need a template. */
  readonly attributes: readonly string[];
  readonly isPrimary: boolean;
  /** The fields that a key in this case may be made from. */
  known(letterCase: LetterCase): readonly FieldDraft[];
  /** The names that a new field cannot have. */
  readonly taken: readonly string[];
  /** What a facet calls a key attribute. */
  readonly aliases?: ReadonlyMap<string, string | undefined>;
}

export interface FoundKey extends KeyDraft {
  /** The fields that are stored nowhere but here. */
  readonly added: readonly FieldDraft[];
}

/** Where a field stands in keys. A key with no label has only its attribute to go by. */
export function placeOf(attribute: string, label: string): string {
  return label === '' ? ` ${attribute}` : label;
}

function aliasName(alias = '', attribute: string): string | undefined {
  const [value, ...others] = alias.split('#').filter((part, _, all) => /[a-z]/.test(part) || all.length === 1);
  const isName = value && others.length === 0 && alias !== attribute && !isGenericKey(value) && alias.endsWith(value);
  return isName ? camelCase(value, 'id') : undefined;
}

function nameChoices(search: KeySearch, attribute: string, label: string, texts: readonly string[]): string[] {
  const all = (form: RegExp): boolean => texts.every((text) => form.test(text));
  const stem = /^[A-Za-z]{3,}(?=\d+$)/.exec(texts[0] as string)?.[0];
  const isWhole = texts[0] === search.items[0]?.[attribute]?.S;
  const isPartition = [search.facts.key, ...search.facts.indexes].some(({ partition }) => partition[0] === attribute);
  const learnt = search.facts.vocabulary.get(placeOf(attribute, label));
  const byLabel = label !== '' && camelCase(label, 'key').replace(/(Id)?$/, 'Id');
  const choices = [
    all(/^\d{4}-\d\d-\d\d([T ][\d:.+Z]+)?$/) && 'date',
    all(/^[^@\s]+@[^@\s]+$/) && 'email',
    learnt && texts.some((text) => learnt.texts?.has(text) ?? true) && learnt.name,
    aliasName(search.aliases?.get(attribute), attribute),
    label.length <= 2 && !isGenericKey(attribute) && !attribute.includes('#') && camelCase(attribute, 'key'),
    byLabel,
    byLabel && camelCase(`other ${byLabel}`, ''),
    stem && all(new RegExp(`^${stem}\\d+$`)) && `${camelCase(stem, 'key')}Id`,
    isWhole && !search.isPrimary && camelCase(`${attribute} value`, 'key'),
    isPartition ? 'id' : 'sortKey',
  ];
  return choices.filter((choice) => typeof choice === 'string');
}

/** Without a separator, a key that ends in a field could be any longer key. */
function separatorOf(templates: ReadonlyMap<string, FoundTemplate>, search: KeySearch): RawKeyFormat {
  const open = [...templates].filter(([, { literals, fields }]) => fields.length > 0 && literals.at(-1) === '');
  const holdsOne = ([, { fields }]: (typeof open)[number]): boolean =>
    search.items.some((item) => fields.at(-1)?.values.get(item)?.S?.includes('#'));
  const hasOne = ([, { literals }]: (typeof open)[number]): boolean => literals.join('').includes('#');
  if (open.some(holdsOne)) return open.filter(holdsOne).some(hasOne) ? { separator: false } : {};
  const needsOne = open.some((each) => !hasOne(each) && search.facts.labels.get(each[0])?.isSeparated);
  return needsOne && search.isPrimary ? { separator: '#' } : {};
}

function inferInCase(search: KeySearch, letterCase: LetterCase): FoundKey {
  const { items, isPrimary } = search;
  const names = new Names(search.taken);
  const added: FieldDraft[] = [];
  const templates = new Map<string, FoundTemplate>();
  for (const attribute of search.attributes) {
    const newField = (label: string, texts: readonly string[]): FieldDraft => {
      const name = names.take(...(nameChoices(search, attribute, label, texts) as [string]));
      const values = new Map(items.map((item, at): [Item, AttributeValue] => [item, { S: texts[at] as string }]));
      const field: FieldDraft = { name, attribute: undefined, values, keyType: 'S', label, excluded: [] };
      added.push(field);
      return field;
    };
    const labels = search.facts.labels.get(attribute) as KeyLabels;
    const known = [...search.known(letterCase), ...added];
    templates.set(attribute, inferTemplate({ items, labels, known, letterCase, isPrimary, newField }));
  }
  const found = [...templates.values()];
  const [pad, width] = (['pad', 'width'] as const).map((option) => Object.assign({}, ...found.map((t) => t[option])));
  const raw: RawKeyFormat = {
    ...(letterCase && { case: letterCase }),
    ...(Object.keys(pad).length > 0 && { pad }),
    ...(Object.keys(width).length > 0 && { width }),
    ...separatorOf(templates, search),
  };
  // One format serves both templates, so a number cannot be padded in only one of them.
  const uneven = found.flatMap((t) =>
    t.fields.filter(({ name }) => Object.hasOwn(pad, name) && pad[name] !== t.pad[name]),
  );
  if (uneven.length === 0) return { templates, raw, added };
  return inferInCase({ ...search, known: (each) => search.known(each).filter((f) => !uneven.includes(f)) }, letterCase);
}

/** The templates that write these items' keys. A key whose case was changed can give no field back. */
export function inferKey(search: KeySearch): FoundKey {
  const { items, attributes } = search;
  const asStored = inferInCase(search, undefined);
  // ElectroDB changes the case unless told not to, though the sample's values may not show it.
  if (attributes.length === 0 || (asStored.added.length === 0 && !items[0]?.__edb_e__)) return asStored;
  for (const letterCase of ['lower', 'upper'] as const) {
    const keys = items.flatMap((item) => attributes.map((attribute) => item[attribute]?.S as string));
    const found = keys.every((key) => folded(key, letterCase) === key) ? inferInCase(search, letterCase) : undefined;
    if (found?.added.length === 0) return found;
  }
  return asStored;
}
