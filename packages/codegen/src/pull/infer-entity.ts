import { type AttributeValue, getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import { attributesOf, type IndexIr } from '../model/ir.ts';
import { isOwnAttribute } from '../model/read-entity.ts';
import {
  type EntityDraft,
  type FieldDraft,
  type Group,
  lastWord,
  type PatternDraft,
  type TableFacts,
} from './draft.ts';
import { type FoundKey, inferKey } from './infer-key.ts';
import { isExact, tagOf, valuesByName } from './infer-schema.ts';
import type { LetterCase } from './infer-template.ts';
import { camelCase, isFieldName, isGenericKey, Names, pascalCase } from './names.ts';

const GATE_NAME = /status|state|stage|phase/i;
const MOST_GATE_VALUES = 3;

function keyTypeOf(values: Iterable<AttributeValue>): FieldDraft['keyType'] {
  const present = [...values].filter((value) => !value.NULL);
  if (present.every(({ S }) => S !== undefined)) return 'S';
  return present.every(({ N }) => N !== undefined && isExact(N)) ? 'N' : undefined;
}

/** A field whose value decides whether an item is in a sparse index. */
function gateOf(
  fields: readonly FieldDraft[],
  members: readonly Item[],
  others: readonly Item[],
): PatternDraft['when'] {
  for (const field of fields) {
    const read = (item: Item): string | boolean | undefined =>
      field.values.get(item)?.S ?? field.values.get(item)?.BOOL;
    const tags = new Set([...field.values.values()].map(tagOf));
    const isLikely = tags.size === 1 && (tags.has('BOOL') || (tags.has('S') && GATE_NAME.test(field.name)));
    const wanted = new Set(isLikely ? members.map(read) : [undefined]);
    if (!wanted.has(undefined) && wanted.size <= MOST_GATE_VALUES && !others.some((item) => wanted.has(read(item))))
      return [field, [...wanted] as (string | boolean)[]];
  }
  return undefined;
}

/** One attempt at an entity, given the index attributes that are to be plain fields. */
class Attempt {
  readonly fields: FieldDraft[] = [];
  readonly patterns: PatternDraft[] = [];
  readonly key: FoundKey;
  readonly #attributes: string[];
  /** The attributes that templates write, and whether they do so for every item. */
  readonly #written = new Map<string, boolean>();
  readonly #patternNames = new Names([]);

  constructor(
    readonly group: Group,
    readonly facts: TableFacts,
    readonly plain: ReadonlySet<string>,
  ) {
    const { items, facet } = group;
    const keys = attributesOf(facts.key);
    this.#attributes = [...new Set([...keys, ...valuesByName(items).keys()])];
    const stored = this.#attributes.filter(
      (name) =>
        !this.#isMarker(name) &&
        !this.#isTemplated(name) &&
        name !== '' &&
        !isOwnAttribute(name, [facts.key, ...facts.indexes]),
    );
    const names = new Names(this.#attributes);
    for (const attribute of stored) {
      const values = new Map<Item, AttributeValue>();
      for (const item of items) if (Object.hasOwn(item, attribute)) values.set(item, item[attribute] as AttributeValue);
      const name = isFieldName(attribute) ? attribute : names.take(camelCase(attribute, 'field'));
      this.fields.push({ name, attribute, values, keyType: keyTypeOf(values.values()), excluded: [] });
    }
    this.key = inferKey({
      facts,
      items,
      attributes: keys.filter((name) => this.#isTemplated(name)),
      isPrimary: true,
      // An assumed item's attributes are optional, and a primary key's fields are not.
      known: () => this.fields.filter((field) => field.keyType && (!group.isAssumed || this.#isInAlias(field))),
      taken: this.#taken(),
      aliases: new Map(keys.map((name, position) => [name, facet?.aliases[position]])),
    });
    this.fields.unshift(...this.key.added);
    for (const attribute of this.key.templates.keys()) this.#written.set(attribute, true);
  }

  #isInAlias({ name }: FieldDraft): boolean {
    return this.group.facet?.aliases.some((alias) => alias?.includes(name)) === true;
  }

  #isMarker(attribute: string): boolean {
    return Object.hasOwn(this.group.marker ?? {}, attribute);
  }

  #isTemplated(attribute: string): boolean {
    return !this.plain.has(attribute) && !this.#isMarker(attribute) && !!this.facts.labels.get(attribute)?.isComposed;
  }

  #taken(): string[] {
    return [...this.#attributes, ...this.facts.keyTypes.keys(), ...this.fields.map(({ name }) => name)];
  }

  /** An update builds index keys from the key as it was typed, so an index must ignore case where the key does. */
  #usable(letterCase: LetterCase): FieldDraft[] {
    const inKey = [...this.key.templates.values()].flatMap(({ fields }) => fields);
    const isFolded = (field: FieldDraft): boolean =>
      !!this.key.raw.case && field.keyType === 'S' && inKey.includes(field);
    return this.fields.filter((field) => letterCase || !isFolded(field));
  }

  #nameFor(index: IndexIr, { templates }: FoundKey): string {
    const [attribute] = (index.local ? index.sort : index.partition) as [string];
    const template = templates.get(attribute) ?? this.key.templates.get(attribute);
    const own = template ? (template.fields[0]?.name ?? lastWord(template.literals[0] as string)) : attribute;
    const subject = isGenericKey(own) || /^(id|sortKey)\d*$|Value$/.test(own) ? '' : pascalCase(own).replace(/Id$/, '');
    const byIndex = `by${pascalCase(index.name as string).replace(/^By|(Index|Idx)$/g, '') || 'Index'}`;
    return this.#patternNames.take(subject ? `by${subject}` : byIndex, byIndex);
  }

  /** Adds the entity's pattern in an index. Gives the attributes that no template could explain. */
  addPattern(index: IndexIr): string[] {
    const { group, facts } = this;
    const all = attributesOf(index);
    const isMember = (item: Item): boolean => all.every((name) => getOwn(item, name));
    const [members, others] = [group.items.filter(isMember), group.items.filter((item) => !isMember(item))];
    const held = [...(index.projection ?? Object.keys(group.marker ?? {})), ...all];
    if (members.length === 0 || !Object.keys(group.marker ?? {}).every((name) => held.includes(name))) return [];
    const fresh = all.filter((name) => this.#isTemplated(name) && !this.#written.has(name));
    const unfit = [
      ...all.filter((name) => this.#written.get(name) === false),
      ...fresh.filter((name) => others.some((item) => getOwn(item, name))),
      ...[index.partition, index.sort].flatMap((side) =>
        side.filter((name) => side.length > 1 && fresh.includes(name)),
      ),
    ];
    if (unfit.length > 0) return unfit;
    const known = (letterCase: LetterCase): FieldDraft[] => this.#usable(letterCase).filter((field) => field.keyType);
    const key = inferKey({ facts, items: members, attributes: fresh, isPrimary: false, known, taken: this.#taken() });
    const used = new Set([
      ...[...key.templates.values()].flatMap(({ fields }) => fields),
      ...this.fields.filter(({ attribute }) => all.includes(attribute as string)),
    ]);
    const lacks = (field: FieldDraft, item: Item): boolean => !field.values.get(item) || !!field.values.get(item)?.NULL;
    const optional = [...used].filter((field) => others.some((item) => lacks(field, item)));
    const isExplained = others.every((item) => optional.some((field) => lacks(field, item)));
    const when = isExplained ? undefined : gateOf(this.#usable(undefined), members, others);
    // A field that lives in a key would be lost whenever something else took the item out of the index.
    if ((!isExplained && !when) || (key.added.length > 0 && optional.length > 1)) return fresh;
    this.fields.push(...key.added);
    for (const name of fresh) this.#written.set(name, others.length === 0);
    this.patterns.push({ ...key, name: this.#nameFor(index, key), index, when });
    return [];
  }

  /** Index attributes that items have, and that neither a field nor a template gives them. */
  unwritten(): string[] {
    return this.#attributes.filter((name) => this.#isTemplated(name) && !this.#written.has(name));
  }

  /** Attributes that no field can be stored as. */
  dropped(): string[] {
    return this.#attributes.filter((name) => isOwnAttribute(name, [this.facts.key, ...this.facts.indexes]));
  }
}

/** Guesses a group's fields, key and patterns. An index key that it cannot explain becomes a plain field. */
export function inferEntity(group: Group, facts: TableFacts): EntityDraft {
  const tableKey = attributesOf(facts.key);
  const indexKeys = facts.indexes.flatMap(attributesOf).filter((name) => !tableKey.includes(name));
  const plain = new Set(group.isAssumed ? indexKeys : []);
  for (;;) {
    const attempt = new Attempt(group, facts, plain);
    let unexplained: string[] = [];
    for (const index of facts.indexes) if (unexplained.length === 0) unexplained = attempt.addPattern(index);
    if (unexplained.length === 0) unexplained = attempt.unwritten();
    for (const name of unexplained) plain.add(name);
    if (unexplained.length > 0) continue;
    const notes = [
      plain.size > 0 &&
        !group.isAssumed &&
        `No template explains ${[...plain].join(' and ')}, so your code must fill ${plain.size > 1 ? 'them' : 'it'}.`,
      attempt.dropped().length > 0 && `Keyweave reserves ${attempt.dropped().join(' and ')}, so no field reads it.`,
    ];
    const { fields, key, patterns } = attempt;
    return { group, fields, key, patterns, notes: notes.filter((note) => note !== false) };
  }
}
