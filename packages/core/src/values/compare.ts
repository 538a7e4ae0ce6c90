import { type AttributeValue, getOwn, type Item } from '../engine/attribute-value.ts';
import { canonicalNumber, compareNumbers } from './number.ts';

/** Deep equality as DynamoDB sees it: sets and maps have no order. Two absent values are equal. */
export function valuesEqual(a: AttributeValue | undefined, b: AttributeValue | undefined): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined) return false;
  if (a.S !== undefined) return a.S === b.S;
  if (a.N !== undefined) return b.N !== undefined && compareNumbers(a.N, b.N) === 0;
  if (a.B !== undefined) return a.B === b.B;
  if (a.BOOL !== undefined) return a.BOOL === b.BOOL;
  if (a.M !== undefined) return b.M !== undefined && itemsEqual(a.M, b.M);
  if (a.L !== undefined) return b.L !== undefined && listsEqual(a.L, b.L);
  if (a.SS !== undefined) return setsEqual(a.SS, b.SS);
  if (a.NS !== undefined) {
    return a.NS.length === b.NS?.length && setsEqual(a.NS.map(canonicalNumber), b.NS.map(canonicalNumber));
  }
  if (a.BS !== undefined) return setsEqual(a.BS, b.BS);
  return b.NULL !== undefined;
}

export function itemsEqual(a: Item | undefined, b: Item | undefined): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined) return false;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => valuesEqual(a[name], getOwn(b, name)));
}

/** Orders two strings, numbers or binaries as DynamoDB does. Any other pair has no order, and gives `undefined`. */
export function compareScalars(a: AttributeValue, b: AttributeValue): number | undefined {
  if (a.S !== undefined && b.S !== undefined) return compareText(a.S, b.S);
  if (a.N !== undefined && b.N !== undefined) return compareNumbers(a.N, b.N);
  if (a.B !== undefined && b.B !== undefined) return Buffer.from(a.B, 'base64').compare(Buffer.from(b.B, 'base64'));
  return undefined;
}

/** Orders text by its UTF-8 bytes. JavaScript's `<` compares UTF-16 units, which puts U+1F600 before U+FF5E. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let position = 0; position < shared; position++) {
    if (a.charCodeAt(position) !== b.charCodeAt(position)) {
      return (a.codePointAt(position) as number) - (b.codePointAt(position) as number);
    }
  }
  return a.length - b.length;
}

function listsEqual(a: readonly AttributeValue[], b: readonly AttributeValue[]): boolean {
  return a.length === b.length && a.every((element, index) => valuesEqual(element, b[index]));
}

function setsEqual(a: readonly string[], b: readonly string[] | undefined): boolean {
  if (a.length !== b?.length) return false;
  const members = new Set(a);
  return b.every((member) => members.has(member));
}
