import type { Item } from '@keyweave/core/engine/attribute-value';
import type { KeySchemaElement, Projection } from '@keyweave/core/engine/table-operations';
import { attributesOf, type IndexIr, templateIdentity } from '../model/ir.ts';
import {
  type CollectionDraft,
  type EntityDraft,
  type Group,
  groupBy,
  lastWord,
  type TableFacts,
  type TemplateDraft,
} from './draft.ts';
import { assumedGroup, groupItems, markerChoices } from './group-items.ts';
import { placeOf } from './infer-key.ts';
import { compiledTemplate, entitiesApart } from './keep-apart.ts';
import { KeyLabels } from './key-labels.ts';
import { camelCase, isGenericKey, Names, pascalCase } from './names.ts';
import type { TableSample } from './sample.ts';

/** Sort keys that stand for the thing that the partition is named after. */
const SELF = /^(meta(data)?|profile|info|details?|root|main|self)$/i;

export interface TableDraft {
  readonly sample: TableSample;
  readonly facts: TableFacts;
  /** With their names. */
  readonly entities: ReadonlyMap<EntityDraft, string>;
  readonly collections: readonly CollectionDraft[];
}

function indexOf(keys: readonly KeySchemaElement[], name?: string, projection?: Projection, local = false): IndexIr {
  const side = (type: string): string[] => keys.filter((key) => key.KeyType === type).map((key) => key.AttributeName);
  const { ProjectionType = 'ALL', NonKeyAttributes = [] } = projection ?? {};
  const held = { ALL: undefined, KEYS_ONLY: [], INCLUDE: NonKeyAttributes }[ProjectionType];
  return { name, local, partition: side('HASH'), sort: side('RANGE'), projection: held };
}

function factsOf({ definition }: TableSample, items: readonly Item[]): TableFacts {
  const { GlobalSecondaryIndexes: global = [], LocalSecondaryIndexes: local = [] } = definition;
  const key = indexOf(definition.KeySchema);
  const keyTypes = new Map(definition.AttributeDefinitions.map((each) => [each.AttributeName, each.AttributeType]));
  const leading = new Set<string>();
  const labels = [...keyTypes.keys()].map((name) => new KeyLabels(name, name === key.partition[0], items, leading));
  return {
    key,
    indexes: [...global, ...local].map((each) =>
      indexOf(each.KeySchema, each.IndexName, each.Projection, local.includes(each)),
    ),
    keyTypes,
    labels: new Map(labels.map((each) => [each.attribute, each])),
    vocabulary: new Map(),
  };
}

/** Finds what to call a field that is stored only in keys: what another entity calls it, or the entity that `c#` is short for. */
function learnNames(entities: readonly EntityDraft[], { vocabulary }: TableFacts): void {
  const places = entities.flatMap(({ key, group }) =>
    [...key.templates].reverse().flatMap(([attribute, { literals, fields }]) =>
      fields.map((field, at) => {
        const label = lastWord(literals[at] as string);
        return { field, label, group, place: placeOf(attribute, label), isFirst: at === 0 };
      }),
    ),
  );
  for (const { field, label, place, isFirst } of places) {
    if (field.attribute === undefined || !(label || isFirst) || vocabulary.has(place)) continue;
    vocabulary.set(place, { name: field.name, texts: new Set([...field.values.values()].map(({ S, N }) => S ?? N)) });
  }
  const named = new Set<Group>();
  for (const { label, group } of places.toSorted((a, b) => `${a.group.title}`.length - `${b.group.title}`.length)) {
    const name = camelCase(group.title ?? '', '');
    const isShortFor = /^[a-z]{1,3}$/i.test(label) && new RegExp(`^${[...label].join('.*')}`, 'i').test(name);
    if (!isShortFor || named.has(group) || vocabulary.has(label)) continue;
    vocabulary.set(label, { name: `${label.length === 1 ? name.replace(/[A-Z].*/, '') : name}Id` });
    named.add(group);
  }
}

function wordsIn({ literals }: TemplateDraft): string[] {
  return literals.flatMap((literal) => literal.match(/[A-Za-z][A-Za-z_-]*/g) ?? []);
}

function typeName(text: string): string {
  return pascalCase(text).replace(/^(?![A-Z])/, 'Item');
}

function entityName({ group, key }: EntityDraft, table: string, isAlone: boolean, names: Names): string {
  if (group.title !== undefined) return names.take(typeName(group.title), typeName(`${group.title} item`));
  const templates = [...key.templates.values()];
  const subjects = templates.map((each) => wordsIn(each).filter((word) => word.length > 2 && !SELF.test(word)));
  const owner = templates[0]?.fields[0]?.name.replace(/_?id$/i, '');
  const [partition = [], sort = []] = templates.length === 1 && !isAlone ? [[], ...subjects] : subjects;
  const subject = sort[0] ?? partition.at(-1) ?? (isAlone ? table : owner && owner.length > 2 ? owner : undefined);
  // Items that a sort key lists under their partition are not the thing that it is named after.
  const isListed =
    !isAlone &&
    sort.length === 0 &&
    partition.length < 2 &&
    templates.length > 1 &&
    templates[1]?.fields.some((field) => !templates[0]?.fields.includes(field));
  const isOwner = templates[0]?.literals.at(-1) === '';
  const all = typeName(templates.flatMap(wordsIn).join(' ') || table);
  const first = subject === undefined ? all : typeName(isListed && isOwner ? `${subject} item` : subject);
  return names.take(first, ...sort.slice(1).reverse().map(typeName), all);
}

/** Entities that share a partition, in the table or in an index. */
function collectionsOf(entities: readonly EntityDraft[], facts: TableFacts, names: Names): CollectionDraft[] {
  return [facts.key, ...facts.indexes.filter(({ projection }) => !projection)].flatMap((index) => {
    const patternOf = (entity: EntityDraft): string | undefined =>
      entity.patterns.find((pattern) => pattern.index === index)?.name;
    const identity = (entity: EntityDraft): string => {
      const templates = index.partition.map((attribute) => compiledTemplate(entity, attribute));
      const types = templates.flatMap(({ fields }) => fields.map(({ field }) => field.type.kind));
      return JSON.stringify([patternOf(entity), templates.map(templateIdentity), types]);
    };
    const users = entities.filter((entity) => index === facts.key || patternOf(entity));
    return groupBy(users, identity).flatMap((members) => {
      const [first, second] = members;
      if (!first || !second) return [];
      const { literals, fields } = compiledTemplate(first, index.partition[0] as string);
      const field = fields.at(-1)?.field.name ?? lastWord(literals[0] as string);
      const subject = typeName(isGenericKey(field) ? '' : field).replace(/Id$/, '');
      const name = names.take(`${subject}Collection`, `${subject}${pascalCase(index.name ?? '')}Collection`);
      return [{ name, members, pattern: patternOf(first) }];
    });
  });
}

/** The compiler takes a key attribute's type from its fields, so one that is no text needs a field, used or not. */
function addUnusedKeys(entities: readonly EntityDraft[], facts: TableFacts): void {
  const [first] = entities as [EntityDraft];
  for (const attribute of new Set(facts.indexes.flatMap(attributesOf))) {
    const type = facts.keyTypes.get(attribute);
    if (type === 'S' || entities.some(({ fields }) => fields.some((field) => field.attribute === attribute))) continue;
    const name = new Names(first.fields.map((field) => field.name)).take(camelCase(attribute, 'field'));
    const values = new Map([[{}, type === 'N' ? { N: '1' } : { B: '' }]]);
    first.fields.push({ name, attribute, values, keyType: undefined, excluded: [] });
  }
}

/** Guesses a table's entities. `names` holds those that the model's other tables have taken. */
export function inferTable(sample: TableSample, names: Names): TableDraft {
  const bare = factsOf(sample, []);
  const empty = sample.facets.filter((facet) => facet.items.length === 0);
  const standIns = sample.items.length + empty.length === 0 ? [undefined] : empty;
  const assumed = standIns.map((facet) => assumedGroup(sample, bare, facet));
  const facts = factsOf(sample, [...sample.items, ...assumed.flatMap(({ items }) => items)]);
  let drafts: EntityDraft[] | undefined;
  for (const marker of [...markerChoices(sample, facts), []])
    drafts ??= entitiesApart([...groupItems(sample, facts, marker), ...assumed], facts);
  learnNames(drafts as EntityDraft[], facts);
  const groups = (drafts as EntityDraft[]).map(({ group }) => group);
  const entities = entitiesApart(groups, facts) ?? (drafts as EntityDraft[]);
  addUnusedKeys(entities, facts);
  const { TableName } = sample.definition;
  // `ORDER#…` has the first claim to its name, before `ORDER#…#LINE#…`.
  const depth = ({ key }: EntityDraft): number => [...key.templates.values()].flatMap(({ fields }) => fields).length;
  entities.sort((a, b) => depth(a) - depth(b));
  return {
    sample,
    facts,
    entities: new Map(entities.map((entity) => [entity, entityName(entity, TableName, entities.length === 1, names)])),
    collections: collectionsOf(entities, facts, names),
  };
}
