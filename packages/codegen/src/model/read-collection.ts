import type { CollectionModel } from '@keyweave/core/model/define-table';
import { checkKnownOptions, refuse, type Site } from '../problem.ts';
import {
  type CollectionIr,
  type EntityIr,
  type KeyField,
  type KeyTemplate,
  type PatternIr,
  templateIdentity,
  templateSource,
} from './ir.ts';

export function readCollection(
  entities: readonly EntityIr[],
  { name, members: models, options, table }: CollectionModel,
): CollectionIr {
  const site: Site = { kind: 'collection', name, path: [] };
  checkKnownOptions(site, options, ['index']);
  if (
    !Array.isArray(models) ||
    models.length === 0 ||
    new Set(models).size < models.length ||
    models.some((model) => model?.table !== table)
  ) {
    refuse(
      site,
      'a collection is a list of different entities of its own table',
      'Pass the values that `entity` returned, as in [Customer, Order].',
    );
  }
  const members = models.map((model) => entities.find((entity) => entity.name === model.name) as EntityIr);
  const patterns = members.map((member) => {
    const pattern =
      options.index === undefined ? member.key : member.patterns.find((each) => each.name === options.index);
    return (
      pattern ??
      refuse(
        site,
        `${member.name} has no index named ${options.index}`,
        'Give every member an index of that name, with the same pk.',
      )
    );
  });
  const [first] = patterns as [PatternIr];
  const identity = (pattern: PatternIr): string =>
    JSON.stringify([pattern.partition.map(templateIdentity), pattern.shards, pattern.local, pattern.declaredIndex]);
  for (const pattern of patterns) {
    const show = ({ entity, partition }: PatternIr): string =>
      `${entity} has '${partition.map(templateSource).join(', ')}'`;
    if (identity(pattern) !== identity(first)) {
      refuse(
        site,
        `the members are not in one partition: ${show(first)}, and ${show(pattern)}`,
        'Give them the same pk, with fields of the same names and types, in the same kind of index.',
      );
    }
    if (pattern.projection)
      refuse(
        site,
        `the index of ${pattern.entity} holds only some fields`,
        "A collection's index must hold them all: leave out `project`.",
      );
  }
  return { name, members, patterns, common: { ...first, sort: commonSort(patterns), needs: [], when: {} } };
}

function commonSort(patterns: readonly PatternIr[]): readonly KeyTemplate[] {
  const [{ sort }] = patterns as [PatternIr];
  const isShared = (position: number): boolean =>
    new Set(patterns.map((pattern) => templateIdentity(pattern.sort[position] as KeyTemplate))).size === 1;
  const differs = sort.findIndex((_, position) => !isShared(position));
  if (differs < 0) return sort;
  const start = commonStart(patterns.map((pattern) => pattern.sort[differs] as KeyTemplate));
  return sort.map((template, position) =>
    position < differs ? template : position === differs ? start : { ...start, literals: [''], fields: [] },
  );
}

/** The longest start that the templates share, which is what a query can give or bound. */
function commonStart(templates: readonly KeyTemplate[]): KeyTemplate {
  const [first] = templates as [KeyTemplate];
  const literals: string[] = [];
  const fields: KeyField[] = [];
  const sharedText = (position: number): string =>
    templates.map((template) => template.literals[position] as string).reduce(commonPrefix);
  const describe = (field: KeyField | undefined): string => JSON.stringify([field?.field.name, field?.encoding]);
  for (let position = 0; ; position++) {
    const literal = sharedText(position);
    literals.push(literal);
    const field = first.fields[position];
    const goesOn =
      field &&
      templates.every(
        (template) =>
          template.literals[position] === literal && describe(template.fields[position]) === describe(field),
      );
    // Without escaping, only a delimiter that every member has can show where a field ends.
    if (!goesOn || (typeof field.encoding !== 'string' && sharedText(position + 1) === ''))
      return { literals, fields, type: first.type, open: true };
    fields.push(field);
  }
}

function commonPrefix(a: string, b: string): string {
  const [left, right] = [[...a], [...b]];
  const end = left.findIndex((character, position) => character !== right[position]);
  return end < 0 ? a : left.slice(0, end).join('');
}
