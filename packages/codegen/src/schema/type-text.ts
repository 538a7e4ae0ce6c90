import { block, documented, literal, propertyName } from '../emit/source-text.ts';
import { definitionsIn, type Field, type ScalarKind, type ValueType } from './value-type.ts';

export const SCALAR_TEXT: Readonly<Record<ScalarKind, string>> = {
  text: 'string',
  number: 'number',
  bigint: 'bigint',
  decimal: 'string',
  boolean: 'boolean',
  date: 'Date',
  bytes: 'Uint8Array',
  buffer: 'Buffer',
};

/** The TypeScript type that reads return. */
export function typeText(type: ValueType): string {
  return presentTypeText(type) + (type.nullable && type.kind !== 'null' ? ' | null' : '');
}

/** The same, without `null`. */
export function presentTypeText(type: ValueType): string {
  const plain = type.output ?? structureText(type);
  if (!type.brands?.length) return plain;
  return [grouped(plain), ...type.brands.map((brand) => `kw.Brand<${literal(brand)}>`)].join(' & ');
}

function grouped(text: string): string {
  return /^[\w$.]+(\[\])*$|^\{[^|&]*\}$/.test(text) ? text : `(${text})`;
}

function structureText(type: ValueType): string {
  const [modifier, prefix] = type.readonly ? ['readonly ', 'Readonly'] : ['', ''];
  switch (type.kind) {
    case 'enum':
      return type.values.map(literal).join(' | ');
    case 'list':
      return `${modifier}${grouped(typeText(type.element))}[]`;
    case 'set':
      return `${prefix}Set<${typeText(type.element)}>`;
    case 'map':
      return `${prefix}Map<${typeText(type.key)}, ${typeText(type.element)}>`;
    case 'tuple':
      return modifier + tupleText(type, typeText);
    case 'object':
      return block('', [
        ...type.fields.map((field) => modifiedMemberText(field, modifier)),
        ...restText(type, typeText, (field) => field.optional).map((line) => modifier + line),
      ]);
    case 'union':
      return type.options.map(typeText).join(' | ');
    case 'null':
      return 'null';
    case 'dynamic':
    case 'converted':
      return 'unknown';
    case 'recursive':
    case 'reference':
      return type.name;
    default:
      return SCALAR_TEXT[type.kind];
  }
}

interface TupleParts {
  readonly items: readonly ValueType[];
  readonly required: number;
  readonly rest?: ValueType;
}

export function tupleText({ items, required, rest }: TupleParts, text: (type: ValueType) => string): string {
  const fixed = items.map((item, position) => (position < required ? text(item) : `${grouped(text(item))}?`));
  return `[${[...fixed, ...(rest ? [`...${grouped(text(rest))}[]`] : [])].join(', ')}]`;
}

interface ObjectParts {
  readonly fields: readonly Field[];
  readonly rest?: ValueType;
}

/** TypeScript wants an index signature to allow the named fields too. */
function restText(
  { fields, rest }: ObjectParts,
  text: (type: ValueType) => string,
  isOptional: (field: Field) => boolean,
): string[] {
  if (!rest) return [];
  const types = new Set([rest, ...fields.map((field) => field.type)].map(text));
  if (fields.some(isOptional)) types.add('undefined');
  return [`[key: string]: ${types.has('unknown') ? 'unknown' : [...types].join(' | ')};`];
}

function modifiedMemberText({ name, type, optional, doc }: Field, modifier: string): string {
  return documented(doc, `${modifier}${propertyName(name)}${optional ? '?' : ''}: ${typeText(type)};`);
}

export function memberText(field: Field): string {
  return modifiedMemberText(field, '');
}

export function inputMemberText({ name, type, inputOptional, doc }: Field): string {
  return documented(doc, `${propertyName(name)}${inputOptional ? `?: ${type.input} | undefined` : `: ${type.input}`};`);
}

export function inputObjectText(parts: ObjectParts): string {
  const rest = restText(
    parts,
    (type) => type.input,
    (field) => field.inputOptional,
  );
  return block('', [...parts.fields.map(inputMemberText), ...rest]);
}

export function inputName(recursiveName: string): string {
  return `${recursiveName}Input`;
}

/** Declares the recursive types that these fields use. */
export function recursiveTypesText(fields: readonly Field[]): string[] {
  return [...definitionsIn(fields.map((field) => field.type))].flatMap(([name, type]) => [
    `export type ${name} = ${typeText(type)};`,
    `export type ${inputName(name)} = ${type.input};`,
  ]);
}
