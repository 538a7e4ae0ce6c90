import { type AttributeValue, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { canonicalNumber } from '@keyweave/core/values/number';
import { invalid, invalidParameter, malformed } from './invalid.ts';

export type ValueType = keyof AttributeValue;

/** A top-level attribute is at level 1. */
export const MAX_NESTING = 32;

const MAX_NAME_BYTES = 65_535;
const MAX_BYTES_PER_UTF16_UNIT = 3;
const MAX_QUOTED_LENGTH = 200;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

const EMPTY_SET = {
  SS: 'An string set  may not be empty',
  NS: 'An number set  may not be empty',
  BS: 'Binary sets should not be empty',
};

/** Checks an item or key from a request, and gives a copy in canonical form. Its size is the caller's to check. */
export function normaliseItem(raw: unknown): Item {
  return normaliseMembers(raw, 1);
}

/** Checks a value from a request, and gives a copy in canonical form. */
export function normaliseValue(raw: unknown): AttributeValue {
  return normaliseAt(raw, 1);
}

/** The type of a value that has been normalised. */
export function typeOf(value: AttributeValue): ValueType {
  return Object.keys(value)[0] as ValueType;
}

export function checkAttributeName(name: string): void {
  if (name === '') throw invalidParameter('Empty attribute name');
  if (name.length * MAX_BYTES_PER_UTF16_UNIT > MAX_NAME_BYTES && Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw invalidParameter('Attribute name is too large, must be less than 65536 bytes');
  }
  wellFormed(name);
}

/** Checks that a normalised value may stand at the given level of an item. */
export function checkNesting(value: AttributeValue, level: number): void {
  checkLevel(level);
  const children = value.M === undefined ? value.L : Object.values(value.M);
  if (children !== undefined) for (const child of children) checkNesting(child, level + 1);
}

export function objectOf(raw: unknown, what: string): Record<string, unknown> {
  if (typeof raw !== 'object' || raw === null || Array.isArray(raw)) throw malformed(`${what} must be a JSON object`);
  return raw as Record<string, unknown>;
}

export function stringOf(raw: unknown, what: string): string {
  if (typeof raw !== 'string') throw malformed(`${what} must be a JSON string`);
  return raw;
}

function normaliseMembers(raw: unknown, level: number): Item {
  const members = objectOf(raw, 'A map of attributes');
  const item: Item = {};
  for (const name of Object.keys(members)) {
    checkAttributeName(name);
    setOwn(item, name, normaliseAt(members[name], level));
  }
  return item;
}

function normaliseAt(raw: unknown, level: number): AttributeValue {
  checkLevel(level);
  const members = objectOf(raw ?? {}, 'An AttributeValue');
  let value: AttributeValue | undefined;
  for (const type in members) {
    const content = members[type];
    const typed = content === null || content === undefined ? undefined : normaliseContent(type, content, level);
    if (typed === undefined) continue;
    if (value !== undefined) {
      throw invalid(
        'Supplied AttributeValue has more than one datatypes set, must contain exactly one of the supported datatypes',
      );
    }
    value = typed;
  }
  if (value === undefined) {
    throw invalid('Supplied AttributeValue is empty, must contain exactly one of the supported datatypes');
  }
  return value;
}

/** Gives nothing for a member that is no type: DynamoDB ignores those. */
function normaliseContent(type: string, content: unknown, level: number): AttributeValue | undefined {
  switch (type) {
    case 'S':
      return { S: normaliseText(content) };
    case 'N':
      return { N: normaliseNumber(content) };
    case 'B':
      return { B: normaliseBinary(content) };
    case 'BOOL':
      return { BOOL: booleanOf(content, type) };
    case 'NULL':
      if (!booleanOf(content, type)) throw invalidParameter('Null attribute value types must have the value of true');
      return { NULL: true };
    case 'M':
      return { M: normaliseMembers(content, level + 1) };
    case 'L':
      return { L: mapElements(content, type, (element) => normaliseAt(element, level + 1)) };
    case 'SS':
      return { SS: normaliseSet(content, type, normaliseText) };
    case 'NS':
      return { NS: normaliseSet(content, type, normaliseNumber) };
    case 'BS':
      return { BS: normaliseSet(content, type, normaliseBinary) };
    default:
      return undefined;
  }
}

function normaliseText(raw: unknown): string {
  return wellFormed(stringOf(raw, 'A value of type S'));
}

function normaliseNumber(raw: unknown): string {
  return canonicalNumber(stringOf(raw, 'A value of type N'));
}

function normaliseBinary(raw: unknown): string {
  const text = stringOf(raw, 'A value of type B');
  if (text.length % 4 !== 0 || !BASE64.test(text)) throw malformed('A value of type B must be padded base64');
  // Only the last group has spare bits, which would let two texts stand for the same bytes.
  return text.endsWith('=') ? text.slice(0, -4) + Buffer.from(text.slice(-4), 'base64').toString('base64') : text;
}

function normaliseSet(raw: unknown, type: keyof typeof EMPTY_SET, normalise: (member: unknown) => string): string[] {
  const members = mapElements(raw, type, normalise);
  if (members.length === 0) throw invalidParameter(EMPTY_SET[type]);
  if (new Set(members).size < members.length) {
    const quoted = members.join(', ');
    const shown = quoted.length > MAX_QUOTED_LENGTH ? '...' : quoted;
    throw invalidParameter(`Input collection [${shown}] contains duplicates.`);
  }
  return members;
}

function mapElements<Element>(raw: unknown, type: ValueType, normalise: (element: unknown) => Element): Element[] {
  if (!Array.isArray(raw)) throw malformed(`A value of type ${type} must be a JSON array`);
  // Not `map`, which would pass over the holes in an array from a caller in this process.
  const elements: Element[] = [];
  for (const element of raw) elements.push(normalise(element));
  return elements;
}

function booleanOf(raw: unknown, type: ValueType): boolean {
  if (typeof raw !== 'boolean') throw malformed(`A value of type ${type} must be a JSON boolean`);
  return raw;
}

/** A lone surrogate has no UTF-8 form, so two different strings would become one key. */
function wellFormed(text: string): string {
  if (!text.isWellFormed()) throw invalidParameter('Text must be valid Unicode, but it holds a lone surrogate');
  return text;
}

function checkLevel(level: number): void {
  if (level > MAX_NESTING) {
    throw invalid(
      'Nesting Levels have exceeded supported limits: Attributes in the item have nested levels beyond supported limit',
    );
  }
}
