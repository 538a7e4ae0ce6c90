import { block, documented, literal, propertyName } from '../emit/source-text.ts';
import type { Field, ScalarKind, ValueType } from './value-type.ts';

export const SCALAR_TEXT: Readonly<Record<ScalarKind, string>> = {
  text: 'string',
  number: 'number',
  bigint: 'bigint',
  boolean: 'boolean',
  date: 'Date',
  bytes: 'Uint8Array',
  buffer: 'Buffer',
};

/** The TypeScript type that reads return. */
export function typeText(type: ValueType): string {
  return presentTypeText(type) + (type.nullable ? ' | null' : '');
}

/** The same, without `null`. */
export function presentTypeText(type: ValueType): string {
  switch (type.kind) {
    case 'enum':
      return type.values.map(literal).join(' | ');
    case 'list': {
      const element = typeText(type.element);
      return type.element.nullable || type.element.kind === 'enum' ? `(${element})[]` : `${element}[]`;
    }
    case 'set':
      return `Set<${typeText(type.element)}>`;
    case 'object':
      return block('', type.fields.map(memberText));
    default:
      return SCALAR_TEXT[type.kind];
  }
}

export function memberText({ name, type, optional, doc }: Field): string {
  return documented(doc, `${propertyName(name)}${optional ? '?' : ''}: ${typeText(type)};`);
}

export function inputMemberText({ name, type, inputOptional, doc }: Field): string {
  return documented(doc, `${propertyName(name)}${inputOptional ? `?: ${type.input} | undefined` : `: ${type.input}`};`);
}

export function inputObjectText(fields: readonly Field[]): string {
  return block('', fields.map(inputMemberText));
}
