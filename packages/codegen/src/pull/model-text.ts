import { block, dataText, list, literal, propertyName } from '../emit/source-text.ts';
import { attributesOf, type IndexIr } from '../model/ir.ts';
import { type EntityDraft, type FieldDraft, type KeyDraft, templateText } from './draft.ts';
import { objectSchema, schemaOf } from './infer-schema.ts';
import type { TableDraft } from './infer-table.ts';
import { camelCase, Names } from './names.ts';

// The table's text reaches the source only as string literals, and as names made of letters and digits.

function fieldSchema(field: FieldDraft, { group, key }: EntityDraft, tableKey: readonly string[]): string {
  const isInKey =
    tableKey.includes(field.attribute as string) || [...key.templates.values()].some((t) => t.fields.includes(field));
  const values = [...field.values.values()];
  const isPresent = !group.isAssumed && group.items.every((item) => field.values.has(item));
  // A format on a key would stop a later item without it from being fetched.
  const schema = isInKey && field.keyType === 'S' ? 'z.string()' : schemaOf(values);
  const tests = field.excluded.map((text) => `value !== ${literal(text)}`);
  const refinement = tests.length > 0 ? `.refine((value) => ${tests.join(' && ')})` : '';
  return schema + refinement + (isPresent || isInKey ? '' : '.optional()');
}

function keyOptions({ templates, raw }: KeyDraft, { partition, sort }: IndexIr): object {
  const [pk, sk] = [partition, sort].map(([attribute]) => templates.get(attribute as string));
  const format = Object.keys(raw).length > 0 ? raw : true;
  return { pk: pk && templateText(pk), sk: sk && templateText(sk), raw: templates.size > 0 ? format : undefined };
}

/** The marker attribute, where one serves every entity. */
function sharedMarker({ entities }: TableDraft): string | undefined {
  const names = [...entities.keys()].map(({ group }) => Object.keys(group.marker ?? {}));
  return names.every((each) => each.length === 1) ? names[0]?.[0] : undefined;
}

function entityText(table: TableDraft, variable: string, entity: EntityDraft, name: string): string {
  const { group, fields, key, patterns } = entity;
  const tableKey = attributesOf(table.facts.key);
  const schema = objectSchema(fields.map((field) => [field.name, fieldSchema(field, entity, tableKey)]));
  const indexes = patterns.map(({ when, ...pattern }) => {
    const gate = when && { [when[0].name]: when[1].length === 1 ? when[1][0] : when[1] };
    const options = { index: pattern.index.name, ...keyOptions(pattern, pattern.index), when: gate };
    return `${propertyName(pattern.name)}: ${dataText(options)},`;
  });
  const keyOnly = fields.filter(({ attribute }) => attribute === undefined).map((field) => field.name);
  const renamed = fields.filter((field) => (field.attribute ?? field.name) !== field.name);
  const shared = sharedMarker(table);
  const lines = [
    `schema: ${schema},`,
    key.templates.size > 0 && `key: ${dataText(keyOptions(key, table.facts.key))},`,
    indexes.length > 0 && `${block('indexes:', indexes)},`,
    keyOnly.length > 0 && `keyOnly: ${dataText(keyOnly)},`,
    renamed.length > 0 && `storedAs: ${dataText(Object.fromEntries(renamed.map((f) => [f.name, f.attribute])))},`,
    !!group.marker && (shared === undefined || group.marker[shared] !== name) && `marker: ${dataText(group.marker)},`,
  ].filter((line) => line !== false);
  return `${block(`export const ${name} = ${variable}.entity(${literal(name)},`, lines)});`;
}

function indexOptions({ local, partition, sort, projection }: IndexIr): object {
  const side = (names: readonly string[]): unknown => (names.length > 1 ? names : names[0]);
  return {
    ...(local ? { local } : { pk: side(partition) }),
    sk: side(sort),
    project: projection?.length === 0 ? 'keys' : projection,
  };
}

function tableText(table: TableDraft, variable: string): string[] {
  const { sample, facts, entities, collections } = table;
  const attributes = [...entities.keys()].flatMap(({ fields }) =>
    fields.map(({ attribute, name }) => attribute ?? name),
  );
  const indexes = facts.indexes.map((index) => [index.name, indexOptions(index)]);
  const options = {
    ...indexOptions(facts.key),
    marker: sharedMarker(table) ?? false,
    ttlAttribute: attributes.includes('_ttl') ? new Names(attributes).take('_ttl') : undefined,
    indexes: indexes.length > 0 ? Object.fromEntries(indexes) : undefined,
    ...sample.settings,
  };
  const collectionLines = collections.map(({ name, members, pattern }) => {
    const given = [literal(name), list(members.map((member) => entities.get(member) as string))];
    if (pattern !== undefined) given.push(dataText({ index: pattern }));
    return `export const ${name} = ${variable}.collection(${given.join(', ')});`;
  });
  return [
    `export const ${variable} = defineTable(${literal(sample.definition.TableName)}, ${dataText(options)});`,
    ...[...entities].map(([entity, name]) => entityText(table, variable, entity, name)),
    ...(collectionLines.length > 0 ? [collectionLines.join('\n')] : []),
  ];
}

export function modelText(tables: readonly TableDraft[]): string {
  const names = new Names([]);
  const variableOf = ({ sample }: TableDraft): string =>
    names.take(`${camelCase(sample.definition.TableName, 'the').replace(/Table$/, '')}Table`);
  const body = tables.flatMap((table) => tableText(table, variableOf(table))).join('\n\n');
  const imported = body.includes('decimal()') ? 'decimal, defineTable' : 'defineTable';
  return [
    '// Guessed by `keyweave pull`, and yours to edit. `keyweave migrate --verify` checks every item against it.',
    `import { ${imported} } from 'keyweave';\nimport * as z from 'zod';\n\n${body}\n`,
  ].join('\n');
}
