import { LosslessNumber } from 'lossless-json';
import { type AttributeValue, getOwn, type Item, setOwn } from '../../engine/attribute-value.ts';
import type { AttributeDefinition } from '../../engine/table-operations.ts';
import { canonicalNumber } from '../../values/number.ts';
import { fromPlain, isAttributeValue, isObject, parseJson } from './json-values.ts';
import { deeper, RowProblem } from './row.ts';

// NoSQL Workbench saves whatever was typed into a cell, so its items are only nearly DynamoDB JSON.

/** A cell that was left empty, which stands for no attribute. */
const BLANK = Symbol('blank');

type Cell = AttributeValue | typeof BLANK;

function textOf(content: unknown): string | undefined {
  return content instanceof LosslessNumber ? content.value : typeof content === 'string' ? content : undefined;
}

function membersOf(map: Record<string, unknown>, depth: number): Item {
  const item: Item = {};
  for (const [name, member] of Object.entries(map)) {
    const value = cellOf(member, deeper(depth));
    if (value !== BLANK) setOwn(item, name, value);
  }
  return item;
}

function listOf(elements: readonly unknown[], depth: number): AttributeValue {
  return { L: elements.map((element) => cellOf(element, deeper(depth))).filter((value) => value !== BLANK) };
}

/** Gives nothing where the content is not of its tag's type, as the tag is then only a member's name. */
function tagged(tag: string, given: unknown, depth: number): Cell | undefined {
  const text = textOf(given);
  if (tag === 'S') return text === undefined ? undefined : { S: text };
  if (tag === 'B') return text === undefined ? undefined : { B: text };
  if (tag === 'NULL') return { NULL: true };
  if (!['N', 'BOOL', 'L', 'M', 'SS', 'NS', 'BS'].includes(tag)) return undefined;
  if (text?.trim() === '') return BLANK;
  if (tag === 'N') return text === undefined ? undefined : { N: canonicalNumber(text.trim()) };
  const content = text !== undefined && /^\s*([[{]|true$|false$)/.test(text) ? parseJson(text) : given;
  if (tag === 'BOOL') return typeof content === 'boolean' ? { BOOL: content } : undefined;
  if (isObject(content)) {
    // Someone typed the tag into the cell too. A map with one member named M would hold a typed value there.
    const isDoubled = Object.keys(content).join() === tag && !isAttributeValue(content[tag]);
    const inner = isDoubled ? tagged(tag, content[tag], depth) : undefined;
    return inner ?? (tag === 'M' ? { M: membersOf(content, depth) } : undefined);
  }
  if (tag === 'M' || !Array.isArray(content)) return undefined;
  if (tag === 'L') return listOf(content, depth);
  const members = content.map(textOf);
  if (!members.every((member) => member !== undefined)) return undefined;
  return members.length === 0 ? BLANK : { [tag]: [...new Set(tag === 'NS' ? members.map(canonicalNumber) : members)] };
}

function cellOf(value: unknown, depth: number): Cell {
  if (Array.isArray(value)) return listOf(value, depth);
  if (!isObject(value)) return fromPlain(value);
  const [tag, ...others] = Object.keys(value);
  const typed = tag !== undefined && others.length === 0 ? tagged(tag, value[tag], depth) : undefined;
  return typed ?? { M: membersOf(value, depth) };
}

/** An entry of `TableData`, as its author meant it: plain JSON is typed, and a doubled tag counts once. */
export function workbenchItem(row: unknown): Item {
  if (!isObject(row)) throw new RowProblem('expected an object of attributes');
  return membersOf(row, 0);
}

/** Gives key attributes their declared types, and drops those left empty, which keeps the item out of that index. */
export function withDeclaredKeys(given: Item, definitions: readonly AttributeDefinition[]): Item {
  const item = { ...given };
  for (const { AttributeName: name, AttributeType: type } of definitions) {
    const value = getOwn(item, name);
    if (!value) continue;
    const text = value.S ?? value.N ?? value.B;
    if (value.NULL || text === '') delete item[name];
    else if (text === undefined || (value[type] === undefined && (type === 'B' || value.B !== undefined)))
      throw new RowProblem(`the key attribute ${name} is not of the type ${type}`);
    else setOwn(item, name, { [type]: type === 'N' ? canonicalNumber(text) : text });
  }
  return item;
}
