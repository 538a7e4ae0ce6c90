import { type AttributeValue, getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { valueSize } from '@keyweave/core/values/size';
import { conditionPaths, type Expressions } from '../expressions/index.ts';
import type { Index, KeyAttribute, KeySchema, Table } from '../tables/table.ts';
import { typeOf } from '../validation/attribute-values.ts';
import { invalid, invalidParameter } from '../validation/invalid.ts';

// In a key of several attributes, these bound the sum.
const MAX_PARTITION_BYTES = 2048;
const MAX_SORT_BYTES = 1024;

export function pickAttributes(item: Item, names: Iterable<string>): Item {
  const picked: Item = {};
  for (const name of names) {
    const value = getOwn(item, name);
    if (value !== undefined) setOwn(picked, name, value);
  }
  return picked;
}

export function pickKey(item: Item, attributes: readonly KeyAttribute[]): Item {
  return pickAttributes(
    item,
    attributes.map(({ name }) => name),
  );
}

/** Whether `key` holds these attributes, rightly typed, and no others. */
export function isKeyOf(attributes: readonly KeyAttribute[], key: Item): boolean {
  return (
    Object.keys(key).length === attributes.length &&
    attributes.every(({ name, type }) => getOwn(key, name)?.[type] !== undefined)
  );
}

/** Why a value of the right type cannot be in a key, if it cannot. */
export function keyValueFault(name: string, value: AttributeValue): string | undefined {
  if (value.S === '' || value.B === '') {
    const kind = value.S === '' ? 'string' : 'binary';
    return `The AttributeValue for a key attribute cannot contain an empty ${kind} value. Key: ${name}`;
  }
  // As UTF-8, different lone surrogates would be one key.
  return value.S?.isWellFormed() === false
    ? `A key attribute cannot contain a lone surrogate. Key: ${name}`
    : undefined;
}

function partFault(
  attributes: readonly KeyAttribute[],
  item: Item,
  maxBytes: number,
  index?: Index,
): string | undefined {
  let bytes = 0;
  for (const { name, type } of attributes) {
    const value = getOwn(item, name);
    if (value === undefined) continue;
    if (value[type] === undefined) {
      const types = `Expected: ${type} Actual: ${typeOf(value)}`;
      return index
        ? `${INVALID}Type mismatch for Index Key ${name} ${types} IndexName: ${index.name}`
        : `${INVALID}Type mismatch for key ${name} expected: ${type} actual: ${typeOf(value)}`;
    }
    const fault = keyValueFault(name, value);
    if (fault) return `${NOT_VALID}${fault}${index ? `, IndexName: ${index.name}` : ''}`;
    bytes += valueSize(value);
  }
  if (bytes <= maxBytes) return undefined;
  const excess =
    maxBytes === MAX_PARTITION_BYTES
      ? `Size of hashkey has exceeded the maximum size limit of ${maxBytes} bytes`
      : `Aggregated size of all range keys has exceeded the size limit of ${maxBytes} bytes`;
  return `${INVALID}${excess}${index ? `. IndexName: ${index.name}` : ''}`;
}

const INVALID = 'One or more parameter values were invalid: ';
export const NOT_VALID = 'One or more parameter values are not valid. ';

/** What is wrong with those of the key's attributes that the item has, as DynamoDB's message. */
export function keyFault(key: KeySchema, item: Item, index?: Index): string | undefined {
  return partFault(key.partition, item, MAX_PARTITION_BYTES, index) ?? partFault(key.sort, item, MAX_SORT_BYTES, index);
}

export function checkKeyValues(key: KeySchema, item: Item, index?: Index): void {
  const fault = keyFault(key, item, index);
  if (fault !== undefined) throw invalid(fault);
}

/** For a request's `Key`. */
export function checkKey(table: Table, key: Item): void {
  if (!isKeyOf(table.key.attributes, key)) throw invalid('The provided key element does not match the schema');
  checkKeyValues(table.key, key);
}

/** A read may not look inside an attribute that is a key of the table or of any index. */
export function checkScalarKeys(
  table: Table,
  { filter, projection }: Pick<Expressions, 'filter' | 'projection'>,
): void {
  for (const [name, step] of [...(projection ?? []), ...(filter ? conditionPaths(filter) : [])]) {
    if (step === undefined) continue;
    const owner = [table, ...table.indexes].find(({ key }) => key.attributes.some((each) => each.name === name));
    if (owner === undefined) continue;
    throw invalid(
      "Key attributes must be scalars; list random access '[]' and map lookup '.' are not allowed: " +
        `${owner === table ? 'Key' : 'IndexKey'}: ${name}`,
    );
  }
}

/** For a whole item that is about to be put. */
export function checkItemKeys(table: Table, item: Item): void {
  for (const { name } of table.key.attributes) {
    if (!Object.hasOwn(item, name)) throw invalidParameter(`Missing the key ${name} in the item`);
  }
  checkKeyValues(table.key, item);
  for (const index of table.indexes) checkKeyValues(index.key, item, index);
}
