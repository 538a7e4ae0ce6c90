import { attributesOf, type IndexIr, templateSource } from '../model/ir.ts';
import type { EntityDraft } from './draft.ts';
import type { TableDraft } from './infer-table.ts';
import { compiledTemplate } from './keep-apart.ts';

export interface EntityGuess {
  readonly name: string;
  /** How many of the sampled items are its. */
  readonly items: number;
  /** Its templates, partition first. */
  readonly key: string[];
  readonly patterns: { readonly name: string; readonly index: string; readonly key: string[] }[];
}

/** What `pull` made of a table. */
export interface TableGuess {
  readonly name: string;
  readonly sampled: number;
  /** Whether the sample was the whole table. */
  readonly complete: boolean;
  readonly entities: EntityGuess[];
  readonly collections: string[];
  /** What a person should check, a sentence each. */
  readonly notes: string[];
}

function entityNotes({ group, patterns, notes }: EntityDraft): string[] {
  return [
    !!group.isAssumed && 'There are no items, so it has the declared attributes, all optional.',
    !!group.isMerged && 'It covers several kinds of item, whose keys cannot be told apart.',
    ...patterns.flatMap(({ name, when }) =>
      when ? `Only items with ${when[0].name} ${when[1].join(' or ')} are in ${name}.` : [],
    ),
    ...notes,
  ].filter((note) => note !== false);
}

function tableNotes({ sample, facts, entities }: TableDraft): string[] {
  const drafts = [...entities.keys()];
  const marker = Object.keys(drafts.find(({ group }) => group.marker)?.group.marker ?? {});
  const named = new Set(drafts.flatMap(({ fields }) => fields.flatMap((each) => (each.attribute ? [] : each.name))));
  const isUsed = (index: IndexIr): boolean => drafts.some(({ patterns }) => patterns.some((p) => p.index === index));
  const unused = facts.indexes.filter((index) => !isUsed(index)).map(({ name }) => name);
  const lost = sample.facets.filter(
    (facet) => facet.items.length === 0 && !drafts.some((d) => d.group.facet === facet),
  );
  return [
    marker.length > 0 && `Entities are told apart by ${marker.join(' and ')}.`,
    marker.length === 0 && drafts.length > 1 && 'Entities are told apart by the shape of their keys.',
    named.size > 0 && `These fields are stored only inside keys, so their names are guesses: ${[...named].join(', ')}.`,
    sample.items.length > 0 && 'A field is required if every item seen has it.',
    !sample.isComplete &&
      'Only a sample was read. Run `keyweave migrate --verify` before `push`, which rewrites index keys that differ from the model.',
    unused.length > 0 &&
      `No pattern reads ${unused.join(', ')}: no item seen is there, or it does not hold the marker.`,
    lost.length > 0 &&
      `These facets have no items, and no keys of their own: ${lost.map(({ name }) => name).join(', ')}.`,
    ...sample.notes,
  ].filter((note) => note !== false);
}

export function guessesOf(table: TableDraft): TableGuess {
  const { sample, facts, entities, collections } = table;
  const keyOf = (entity: EntityDraft, index: IndexIr): string[] =>
    attributesOf(index).map((attribute) => templateSource(compiledTemplate(entity, attribute)));
  return {
    name: sample.definition.TableName,
    sampled: sample.items.length,
    complete: sample.isComplete,
    entities: [...entities].map(([entity, name]) => ({
      name,
      items: entity.group.isAssumed ? 0 : entity.group.items.length,
      key: keyOf(entity, facts.key),
      patterns: entity.patterns.map(({ name, index }) => ({
        name,
        index: index.name as string,
        key: keyOf(entity, index),
      })),
    })),
    collections: collections.map(({ name }) => name),
    notes: [
      ...tableNotes(table),
      ...[...entities].flatMap(([entity, name]) => entityNotes(entity).map((note) => `${name}: ${note}`)),
    ],
  };
}
