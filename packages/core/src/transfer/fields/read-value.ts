import { type $ZodShape, $ZodTuple, type $ZodType, safeParse } from 'zod/v4/core';
import { type AttributeValue, getOwn, type Item, setOwn } from '../../engine/attribute-value.ts';
import { isServiceError } from '../../engine/service-error.ts';
import { storedFormIn } from '../../model/stored-form.ts';
import { definitionOf, unwrap } from '../../model/zod-shape.ts';
import { canonicalNumber, compareNumbers } from '../../values/number.ts';
import { fromPlain, mapValues, parseJson } from '../formats/json-values.ts';
import { RowProblem } from '../formats/row.ts';
import { readDate } from './dates.ts';
import { readBoolean, readNumber, type Spelling } from './spelling.ts';

export interface Reading extends Spelling {
  /** The value is a cell, which holds JSON where the schema wants more than a scalar. */
  readonly isCell?: boolean;
  readonly continental?: boolean | undefined;
  readonly ignoreUnknown?: boolean | undefined;
}

const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

function refuse(wanted: string): never {
  throw new RowProblem(`expected ${wanted}`);
}

/** Runs `read`, and says in any problem where it arose. */
export function at<Value>(place: string | number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RowProblem || isServiceError(error, 'ValidationException'))) throw error;
    throw new RowProblem(`${place}: ${error.message}`);
  }
}

export function exactNumber(digits: string): number {
  const value = Number(digits);
  if (compareNumbers(digits, String(value)) !== 0)
    throw new RowProblem('it has more digits than a JavaScript number holds, and would be rounded');
  return value;
}

function digitsOf({ N, S }: AttributeValue, reading: Reading): string {
  return N === undefined ? readNumber(S ?? refuse('a number'), reading, reading.continental) : canonicalNumber(N);
}

function elementsOf({ L, SS, NS, BS }: AttributeValue): AttributeValue[] | undefined {
  return L ?? SS?.map((S) => ({ S })) ?? NS?.map((N) => ({ N })) ?? BS?.map((B) => ({ B }));
}

/** The value where no schema says what it should be. */
function naturalValue(value: AttributeValue): unknown {
  if (value.N !== undefined) return exactNumber(value.N);
  if (value.B !== undefined) return new Uint8Array(Buffer.from(value.B, 'base64'));
  if (value.M) return mapValues(value.M, naturalValue);
  const elements = elementsOf(value)?.map(naturalValue);
  return elements && !value.L ? new Set(elements) : (elements ?? value.S ?? value.BOOL ?? null);
}

function unlessProblem<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RowProblem || isServiceError(error, 'ValidationException')) return undefined;
    throw error;
  }
}

function jsonInCell(value: AttributeValue, { isCell }: Reading): AttributeValue | undefined {
  return isCell && value.S !== undefined ? unlessProblem(() => fromPlain(parseJson(value.S as string))) : undefined;
}

/** Takes `Shipped` for `shipped`, where only one of the values fits. */
function choiceOf(choices: readonly unknown[], value: AttributeValue): unknown {
  const text = value.S ?? value.N ?? String(value.BOOL);
  if (value.S !== undefined && choices.includes(text)) return text;
  const fitting = choices.filter((choice) => String(choice).toLowerCase() === text.trim().toLowerCase());
  return fitting.length === 1 ? fitting[0] : naturalValue(value);
}

function alternativeOf(options: readonly $ZodType[], value: AttributeValue, reading: Reading): unknown {
  const given = jsonInCell(value, reading) ?? value;
  const natural = naturalValue(given);
  if (options.some((option) => safeParse(option, natural).success)) return natural;
  for (const option of options) {
    const read = unlessProblem(() => readValue(option, given, { ...reading, isCell: false }));
    if (read !== undefined && safeParse(option, read).success) return read;
  }
  return natural;
}

function objectOf(shape: $ZodShape, others: $ZodType | undefined, map: Item, reading: Reading): unknown {
  const result = {};
  for (const [name, value] of Object.entries(map)) {
    const schema = getOwn(shape, name) ?? others;
    if (!schema && !reading.ignoreUnknown) throw new RowProblem(`there is no field "${name}"`);
    const read = schema && at(name, () => readValue(schema, value, reading));
    if (read !== undefined) setOwn(result, name, read);
  }
  return result;
}

function containerOf(schema: $ZodType, given: AttributeValue, outer: Reading): unknown {
  const definition = definitionOf(schema);
  const value = jsonInCell(given, outer) ?? given;
  const reading = { ...outer, isCell: false };
  const map = (): Item => value.M ?? refuse('a JSON object');
  const list = (schemaAt: (position: number) => $ZodType | null): unknown[] =>
    (elementsOf(value) ?? refuse('a JSON list, such as ["a", "b"]')).map((each, position) => {
      const element = schemaAt(position);
      return at(position, () => (element ? readValue(element, each, reading) : naturalValue(each)));
    });
  switch (definition.type) {
    case 'array':
      return list(() => definition.element);
    case 'set':
      return new Set(list(() => definition.valueType));
    case 'tuple':
      return list((position) => definition.items[position] ?? definition.rest);
    case 'map': {
      const entry = new $ZodTuple({ type: 'tuple', items: [definition.keyType, definition.valueType], rest: null });
      const entries = list(() => entry) as [unknown, unknown][];
      const result = new Map(entries);
      const isWhole = result.size === entries.length && entries.every(({ length }) => length === 2);
      return isWhole ? result : refuse('a JSON list of pairs, each with a key of its own, such as [["a", 1]]');
    }
    case 'object':
      return objectOf(definition.shape, definition.catchall, map(), reading);
    case 'record':
      return objectOf({}, definition.valueType, map(), reading);
    default:
      return naturalValue(value);
  }
}

/** What a schema takes as input for a value in a file. It only gives the value its type: the schema judges it. */
export function readValue(schema: $ZodType, value: AttributeValue, reading: Reading): unknown {
  // Many tools write null for a field that is missing.
  if (value.NULL) return safeParse(schema, null).data === null || !schema._zod.optin ? null : undefined;
  const { inner, checks } = unwrap(schema);
  const definition = definitionOf(inner);
  switch (definition.type) {
    case 'string':
    case 'template_literal':
      return value.S ?? value.N ?? refuse('text');
    case 'number':
      return exactNumber(digitsOf(value, reading));
    case 'bigint': {
      const digits = digitsOf(value, reading);
      return digits.includes('.') ? refuse('a whole number') : BigInt(digits);
    }
    case 'boolean':
      return value.BOOL ?? readBoolean(value.S ?? value.N ?? '');
    case 'date':
      return readDate(value.S ?? '', reading);
    case 'custom': {
      // A class of the user's own is written in the form that it is stored in.
      const form = storedFormIn(checks);
      if (typeof form === 'object')
        return safeParse(form, readValue(form, value, reading)).data ?? refuse('its stored form');
      const text = value.B ?? value.S;
      return text !== undefined && BASE64.test(text) ? Buffer.from(text, 'base64') : refuse('base64');
    }
    case 'enum':
    case 'literal':
      return choiceOf([...(inner._zod.values ?? [])], value);
    case 'pipe':
      return readValue(definition.in, value, reading);
    case 'transform':
      return naturalValue(value);
    case 'union':
      return alternativeOf(definition.options, value, reading);
    default:
      return containerOf(inner, value, reading);
  }
}
