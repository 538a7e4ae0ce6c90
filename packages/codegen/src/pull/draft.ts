import type { AttributeValue, Item, ScalarType } from '@keyweave/core/engine/attribute-value';
import type { RawKeyFormat } from '@keyweave/core/model/options';
import type { IndexIr } from '../model/ir.ts';
import type { KeyLabels } from './key-labels.ts';
import type { Facet } from './sample.ts';

// A model as it is being guessed.

/** Items that are taken to be one entity's. */
export interface Group {
  readonly items: readonly Item[];
  /** What the table's marker or a facet calls them. */
  readonly title?: string | undefined;
  readonly marker?: Readonly<Record<string, string>> | undefined;
  readonly facet?: Facet | undefined;
  /** There are no items, so one was made up from what the source declares. */
  readonly isAssumed?: boolean | undefined;
  /** It was several groups, whose keys could not be kept apart. */
  readonly isMerged?: boolean | undefined;
}

/** What the guesses about one table share. */
export interface TableFacts {
  readonly key: IndexIr;
  readonly indexes: readonly IndexIr[];
  readonly keyTypes: ReadonlyMap<string, ScalarType>;
  /** For each key attribute. */
  readonly labels: ReadonlyMap<string, KeyLabels>;
  /** The name for a field that follows a label, so that entities agree on it. With `texts`, it must share one of them. */
  readonly vocabulary: Map<string, { readonly name: string; readonly texts?: ReadonlySet<string | undefined> }>;
}

export interface FieldDraft {
  readonly name: string;
  /** Absent where it is stored only inside a key. */
  readonly attribute: string | undefined;
  readonly values: ReadonlyMap<Item, AttributeValue>;
  /** Its one type, null aside, if a key can be made from it. */
  readonly keyType: 'S' | 'N' | undefined;
  /** The label that it was first seen after. */
  readonly label?: string | undefined;
  /** Other entities' constant keys, which it must not spell. */
  readonly excluded: string[];
}

export interface TemplateDraft {
  /** The text around the fields. */
  readonly literals: readonly string[];
  readonly fields: readonly FieldDraft[];
}

export interface KeyDraft {
  /** By attribute. One that is a field, the marker or another key's has none. */
  readonly templates: ReadonlyMap<string, TemplateDraft>;
  readonly raw: RawKeyFormat;
}

export interface PatternDraft extends KeyDraft {
  readonly name: string;
  readonly index: IndexIr;
  readonly when: readonly [field: FieldDraft, values: (string | boolean)[]] | undefined;
}

export interface EntityDraft {
  readonly group: Group;
  readonly fields: FieldDraft[];
  readonly key: KeyDraft;
  readonly patterns: readonly PatternDraft[];
  readonly notes: readonly string[];
}

export interface CollectionDraft {
  readonly name: string;
  readonly members: readonly EntityDraft[];
  /** The pattern that they share, unless that is the primary key. */
  readonly pattern: string | undefined;
}

export function templateText({ literals, fields }: TemplateDraft): string {
  return literals.map((literal, at) => literal + (fields[at] ? `{${fields[at].name}}` : '')).join('');
}

/** The word that some constant text ends in: `ORDER` for `#ORDER#`. */
export function lastWord(literal: string): string {
  return /([A-Za-z][\w-]*?)[^A-Za-z\d]*$/.exec(literal.slice(-80))?.[1] ?? '';
}

export function groupBy<Value>(values: Iterable<Value>, keyOf: (value: Value) => string): Value[][] {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return [...groups.values()];
}
