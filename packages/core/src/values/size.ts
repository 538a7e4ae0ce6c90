import type { AttributeValue, Item } from '../engine/attribute-value.ts';
import { canonicalNumber } from './number.ts';

export const MAX_ITEM_BYTES = 400 * 1024;

const CONTAINER_BYTES = 3;
const ELEMENT_BYTES = 1;
const EXPONENT = /e/i;

/** An item's size in bytes, as DynamoDB counts it for capacity and for the 400 KB limit. */
export function itemSize(item: Item): number {
  return membersSize(item, 0);
}

/** A value's size in bytes, without its attribute name. */
export function valueSize(value: AttributeValue): number {
  if (value.S !== undefined) return textSize(value.S);
  if (value.N !== undefined) return numberSize(value.N);
  if (value.M !== undefined) return CONTAINER_BYTES + membersSize(value.M, ELEMENT_BYTES);
  if (value.L !== undefined) return CONTAINER_BYTES + value.L.length * ELEMENT_BYTES + total(value.L, valueSize);
  if (value.B !== undefined) return binarySize(value.B);
  if (value.SS !== undefined) return total(value.SS, textSize);
  if (value.NS !== undefined) return total(value.NS, numberSize);
  if (value.BS !== undefined) return total(value.BS, binarySize);
  return 1;
}

function membersSize(members: Item, overhead: number): number {
  let size = 0;
  for (const name of Object.keys(members))
    size += overhead + textSize(name) + valueSize(members[name] as AttributeValue);
  return size;
}

function total<Element>(elements: readonly Element[], sizeOf: (element: Element) => number): number {
  let size = 0;
  for (const element of elements) size += sizeOf(element);
  return size;
}

function textSize(text: string): number {
  return Buffer.byteLength(text);
}

function binarySize(base64: string): number {
  return Buffer.byteLength(base64, 'base64');
}

/** Digits are stored in pairs counted from the decimal point, less the all-zero pairs at either end. */
function numberSize(number: string): number {
  const text = EXPONENT.test(number) ? canonicalNumber(number) : number;
  let first = 0;
  while (first < text.length && !isSignificant(text, first)) first++;
  if (first === text.length) return 1;
  let last = text.length - 1;
  while (!isSignificant(text, last)) last--;
  const point = text.includes('.') ? text.indexOf('.') : text.length;
  return (text.startsWith('-') ? 3 : 2) + pairAt(first, point) - pairAt(last, point);
}

function isSignificant(text: string, position: number): boolean {
  // The signs and the point all come before '0' in ASCII.
  return text.charCodeAt(position) > 0x30;
}

function pairAt(position: number, point: number): number {
  return (position < point ? point - position - 1 : point - position) >> 1;
}
