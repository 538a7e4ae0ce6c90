import { fieldsOf, type PatternIr, templateSource } from '../model/ir.ts';
import { presentTypeText } from '../schema/type-text.ts';
import { type Field, scalarKind } from '../schema/value-type.ts';
import { documented, literal, propertyName } from './source-text.ts';

function keyType({ type }: Field): string {
  return type.nullable && type.input.endsWith(' | null')
    ? type.input.slice(0, -' | null'.length)
    : type.input === 'unknown'
      ? presentTypeText(type)
      : type.input;
}

function objectType(members: readonly string[], absent: readonly Field[]): string {
  const all = [...members, ...absent.map(({ name }) => `${propertyName(name)}?: never`)];
  return all.length === 0 ? '{ [field: string]: never }' : `{ ${all.join('; ')} }`;
}

function member(field: Field, type = keyType(field), optional = false): string {
  return `${propertyName(field.name)}${optional ? '?' : ''}: ${type}`;
}

/** The types of a bound and of a prefix over the sort fields that are left: each gives leading ones, with no gap. */
function rangeTypes({ sort }: PatternIr, rest: readonly Field[]): string {
  const template = sort.find((each) => each.fields.some(({ field }) => field === rest[0]));
  const fields = template?.fields.filter(({ field }) => rest.includes(field)) ?? [];
  const bounds: string[] = [];
  const prefixes: string[] = [];
  for (const [position, { field }] of fields.entries()) {
    const leading = rest.slice(0, position).map((each) => member(each));
    const later = rest.slice(position + 1);
    if (fields.slice(0, position + 1).every(({ ordered }) => ordered))
      bounds.push(objectType([...leading, member(field)], later));
    if (scalarKind(field.type) === 'text') prefixes.push(objectType([...leading, member(field, 'string')], later));
  }
  return `${bounds.join(' | ') || 'never'}, ${prefixes.join(' | ') || 'never'}`;
}

export function patternDoc(pattern: PatternIr, index: string | undefined): string {
  const templates = [...pattern.partition, ...pattern.sort].map(
    (template) => `\`${templateSource(template)}${template.open ? '…' : ''}\``,
  );
  const when = Object.entries(pattern.when).map(([field, values]) => `${field} is ${values.map(literal).join(' or ')}`);
  const sparse = [...when, ...pattern.needs.map((field) => `${field} is set`)];
  return `${pattern.doc ? `${pattern.doc}\n\n` : ''}Reads ${index ?? 'the table'} by ${templates.join(', ')}${sparse.length > 0 ? `, where ${sparse.join(' and ')}` : ''}.`;
}

/** One signature for each number of leading sort fields that a caller can give. `implied` may be left out. */
export function querySignatures(
  name: string,
  pattern: PatternIr,
  doc: string,
  result: (ranges: string) => string,
  implied?: string,
): string[] {
  const partition = fieldsOf(pattern.partition);
  const sort = fieldsOf(pattern.sort).filter((field) => !partition.includes(field));
  return Array.from({ length: sort.length + 1 }, (_, count) => {
    const given = [...partition, ...sort.slice(0, count)];
    const isImplied = (field: Field): boolean => field.name === implied && partition.includes(field);
    const rest = sort.slice(count);
    const argument = objectType(
      given.map((field) => member(field, undefined, isImplied(field))),
      rest,
    );
    return documented(
      doc,
      `${name}(key${given.every(isImplied) ? '?' : ''}: ${argument}): ${result(rangeTypes(pattern, rest))};`,
    );
  });
}
