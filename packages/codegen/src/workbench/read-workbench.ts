import { getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import type { CreateTableInput, KeySchemaElement, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { invalidInput } from '@keyweave/core/errors';
import { openToRead } from '@keyweave/core/transfer/files';
import { isAttributeValue, isObject, parseJson } from '@keyweave/core/transfer/formats/json-values';
import { RowProblem, rowAt } from '@keyweave/core/transfer/formats/row';
import { textOf } from '@keyweave/core/transfer/formats/text';
import { withDeclaredKeys, workbenchItem } from '@keyweave/core/transfer/formats/workbench';
import * as z from 'zod';
import { RESOURCE_NAME } from '../model/read-model.ts';
import type { TableSample } from '../pull/sample.ts';

const MAX_FILE_MEGABYTES = 64;
const PROBLEMS_SHOWN = 3;

const listOf = <Element extends z.ZodType>(element: Element): z.ZodType<z.output<Element>[]> =>
  z
    .array(element)
    .nullish()
    .transform((list) => list ?? []);

const keyAttribute = z.object({ AttributeName: z.string().min(1), AttributeType: z.enum(['S', 'N', 'B']) });
/** An index's key can be several attributes. */
const keyPart = z.preprocess((part) => {
  const isUnset = part == null || (isObject(part) && !part.AttributeName);
  return isUnset ? [] : [part].flat();
}, z.array(keyAttribute));
const keys = z
  .object({ PartitionKey: keyPart, SortKey: keyPart.default([]) })
  .refine(({ PartitionKey }) => PartitionKey.length > 0, 'it has no PartitionKey');
const resourceName = z
  .string()
  .regex(RESOURCE_NAME, 'DynamoDB takes 3 to 255 letters, digits, dots, dashes and underscores');
const index = z.object({
  IndexName: resourceName,
  KeyAttributes: keys,
  Projection: z
    .object({ ProjectionType: z.enum(['ALL', 'KEYS_ONLY', 'INCLUDE']), NonKeyAttributes: listOf(z.string()) })
    .default({ ProjectionType: 'ALL', NonKeyAttributes: [] }),
});
const table = z.object({
  TableName: resourceName,
  KeyAttributes: keys,
  NonKeyAttributes: listOf(z.object({ AttributeName: z.string(), AttributeType: z.string().default('S') })),
  GlobalSecondaryIndexes: listOf(index),
  LocalSecondaryIndexes: listOf(index),
  TableData: listOf(z.unknown()),
  TableFacets: listOf(
    z.object({
      FacetName: z.string(),
      KeyAttributeAlias: z
        .object({ PartitionKeyAlias: z.string().nullish(), SortKeyAlias: z.string().nullish() })
        .nullish(),
      NonKeyAttributes: listOf(z.string()),
      TableData: listOf(z.unknown()),
    }),
  ),
  BillingMode: z.string().nullish(),
});
const model = z.object({
  DataModel: z
    .array(table)
    .min(1, 'it has no tables')
    .refine(
      (tables) => new Set(tables.map(({ TableName }) => TableName)).size === tables.length,
      'two tables have one name',
    ),
});

function keySchemaOf({ PartitionKey, SortKey }: z.output<typeof keys>): KeySchemaElement[] {
  return [
    ...PartitionKey.map(({ AttributeName }): KeySchemaElement => ({ AttributeName, KeyType: 'HASH' })),
    ...SortKey.map(({ AttributeName }): KeySchemaElement => ({ AttributeName, KeyType: 'RANGE' })),
  ];
}

function indexOf({ IndexName, KeyAttributes, Projection }: z.output<typeof index>): SecondaryIndex {
  return { IndexName, KeySchema: keySchemaOf(KeyAttributes), Projection };
}

function definitionOf(given: z.output<typeof table>): CreateTableInput {
  const attributes = [given, ...given.GlobalSecondaryIndexes, ...given.LocalSecondaryIndexes].flatMap(
    ({ KeyAttributes }) => [...KeyAttributes.PartitionKey, ...KeyAttributes.SortKey],
  );
  return {
    TableName: given.TableName,
    KeySchema: keySchemaOf(given.KeyAttributes),
    AttributeDefinitions: attributes.filter(
      (each) => attributes.find(({ AttributeName }) => AttributeName === each.AttributeName) === each,
    ),
    GlobalSecondaryIndexes: given.GlobalSecondaryIndexes.map(indexOf),
    LocalSecondaryIndexes: given.LocalSecondaryIndexes.map(indexOf),
  };
}

function sampleOf(given: z.output<typeof table>): TableSample {
  const definition = definitionOf(given);
  const problems: string[] = [];
  let mended = 0;
  const itemsOf = (rows: readonly unknown[], place: string): Item[] =>
    rows.flatMap((row, position) => {
      const read = rowAt(0, () => {
        const item = withDeclaredKeys(workbenchItem(row), definition.AttributeDefinitions);
        const missing = definition.KeySchema.find(({ AttributeName }) => !getOwn(item, AttributeName));
        if (missing) throw new RowProblem(`the key attribute ${missing.AttributeName} is missing`);
        if (!Object.values(row as object).every((value) => isAttributeValue(value))) mended++;
        return { item, typing: 'dynamodb' };
      });
      if ('item' in read) return [read.item];
      problems.push(`Item ${position + 1} of ${place} is left out, and \`import\` will refuse it: ${read.problem}.`);
      return [];
    });
  const facets = given.TableFacets.map(({ FacetName, KeyAttributeAlias, NonKeyAttributes, TableData }) => ({
    name: FacetName,
    aliases: [KeyAttributeAlias?.PartitionKeyAlias ?? undefined, KeyAttributeAlias?.SortKeyAlias ?? undefined],
    attributes: NonKeyAttributes,
    items: itemsOf(TableData, `the facet ${FacetName}`),
  }));
  const items = [...itemsOf(given.TableData, 'the table'), ...facets.flatMap((facet) => facet.items)];
  const notes = [
    ...problems.slice(0, PROBLEMS_SHOWN),
    problems.length > PROBLEMS_SHOWN && `So are ${problems.length - PROBLEMS_SHOWN} more.`,
    mended > 0 &&
      `${mended} of the items hold a doubled tag, as in {"M":{"M":…}}, or plain JSON. \`pull\` and \`import\` both read that as the value inside.`,
    given.BillingMode === 'PROVISIONED' &&
      "The file's provisioned capacity is left out, so the table is on demand until you set `billing`.",
  ];
  return {
    definition,
    settings: {},
    items,
    isComplete: true,
    facets,
    declared: new Map(given.NonKeyAttributes.map((each) => [each.AttributeName, each.AttributeType])),
    notes: notes.filter((note) => note !== false),
  };
}

/** The tables of a NoSQL Workbench model. `name` stands for the text in errors. */
export function parseWorkbench(text: string, name: string): TableSample[] {
  let document: unknown;
  try {
    document = parseJson(text);
  } catch (error) {
    throw invalidInput(`${name} cannot be read: ${text.trim() === '' ? 'it is empty' : (error as Error).message}`);
  }
  if (!isObject(document) || !('DataModel' in document))
    throw invalidInput(`${name} is not a NoSQL Workbench model: it has no DataModel. Export the model as JSON`);
  const { data, error } = model.safeParse(document);
  if (data) return data.DataModel.map(sampleOf);
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw invalidInput(`${name} is not a valid NoSQL Workbench model: ${z.core.toDotPath(path)}: ${message}`);
}

/** `wanted` names the tables to take, where that is not all of them. */
export async function readWorkbench(file: string, wanted?: readonly string[]): Promise<TableSample[]> {
  let text = '';
  for await (const chunk of textOf((await openToRead(file)).createReadStream())) {
    text += chunk;
    if (text.length > MAX_FILE_MEGABYTES * 2 ** 20)
      throw invalidInput(`${file} is larger than ${MAX_FILE_MEGABYTES} MB, the most that pull reads`);
  }
  const samples = parseWorkbench(text, file);
  const names = samples.map(({ definition }) => definition.TableName);
  const lacking = wanted?.find((name) => !names.includes(name));
  if (lacking !== undefined) throw invalidInput(`${file} has no table "${lacking}". It has ${names.join(', ')}`);
  return samples.filter(({ definition }) => wanted?.includes(definition.TableName) ?? true);
}
