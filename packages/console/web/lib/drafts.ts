// Between stored values and the text that people type. Numbers stay text throughout.
import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import { fromPlain, isAttributeValue, parseJson, toPlainJson } from '@keyweave/core/transfer/formats/json-values';
import { valuesEqual } from '@keyweave/core/values/compare';
import { canonicalNumber } from '@keyweave/core/values/number';
import type { FieldKind } from '../../src/protocol.ts';

export const TYPE_NAMES = {
  S: 'String',
  N: 'Number',
  BOOL: 'Boolean',
  NULL: 'Null',
  B: 'Binary',
  json: 'Map or list',
  SS: 'String set',
  NS: 'Number set',
  BS: 'Binary set',
  typed: 'DynamoDB JSON',
} as const;

export type DraftType = keyof typeof TYPE_NAMES;

export interface Draft {
  type: DraftType;
  text: string;
}

export const FIELD_TYPES: Readonly<Record<FieldKind, DraftType>> = {
  text: 'S',
  date: 'S',
  binary: 'S',
  number: 'N',
  boolean: 'BOOL',
  json: 'json',
};

function indented(value: AttributeValue, margin: string): string {
  const inner = `${margin}  `;
  const members = Object.entries(value.M ?? {});
  const lines =
    value.L?.map((each) => indented(each, inner)) ??
    members.map(([name, each]) => `${JSON.stringify(name)}: ${indented(each, inner)}`);
  if (lines.length === 0) return toPlainJson(value);
  const [open, close] = value.L ? '[]' : '{}';
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${margin}${close}`;
}

/** Gives nothing where plain JSON would not read back as the same value, as with a set or binary. */
export function plainJson(value: AttributeValue): string | undefined {
  try {
    const text = indented(value, '');
    return valuesEqual(fromPlain(parseJson(text)), value) ? text : undefined;
  } catch {
    return undefined;
  }
}

export function typedJson(value: unknown): string {
  // A scalar reads best on one line. No string holds a raw line break, so this matches only structure.
  return JSON.stringify(value, undefined, 2).replace(/\{\n\s*("[A-Z]+": .*)\n\s*\}/g, '{ $1 }');
}

export function toDraft(value: AttributeValue): Draft {
  const [type, content] = Object.entries(value)[0] as [DraftType | 'L' | 'M', unknown];
  if (type === 'NULL') return { type, text: '' };
  if (type === 'NS') return { type, text: `[${value.NS?.join(', ')}]` };
  if (type === 'SS' || type === 'BS') return { type, text: JSON.stringify(content) };
  // A text box would turn a carriage return into a line feed.
  if (type !== 'L' && type !== 'M' && !value.S?.includes('\r')) return { type, text: String(content) };
  const plain = value.S === undefined ? plainJson(value) : undefined;
  return plain ? { type: 'json', text: plain } : { type: 'typed', text: typedJson(value) };
}

function setOf(type: 'SS' | 'NS' | 'BS', text: string): AttributeValue {
  const members = fromPlain(parseJson(text)).L?.map((each) => (type === 'NS' ? each.N : each.S));
  if (members?.every((each) => each !== undefined)) return { [type]: members };
  throw new Error(`expected a JSON list, such as ${type === 'NS' ? '[1, 2]' : '["a", "b"]'}`);
}

function read({ type, text }: Draft): AttributeValue {
  switch (type) {
    case 'S':
      return { S: text };
    case 'N':
      return { N: canonicalNumber(text.trim()) };
    case 'B':
      return { B: btoa(atob(text)) };
    case 'BOOL':
      return { BOOL: text === 'true' };
    case 'NULL':
      return { NULL: true };
    case 'json':
      return fromPlain(parseJson(text));
    case 'typed': {
      const value = JSON.parse(text);
      if (isAttributeValue(value)) return value;
      throw new Error('expected DynamoDB JSON, such as {"S": "text"}');
    }
    default:
      return setOf(type, text);
  }
}

/** Any error names `place`. */
export function fromDraft(draft: Draft, place: string): AttributeValue {
  try {
    return read(draft);
  } catch (error) {
    throw new Error(`${place}: ${error instanceof DOMException ? 'expected base64' : (error as Error).message}`);
  }
}
