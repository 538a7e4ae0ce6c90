import type { Session } from '@keyweave/core/client/session';
import type { AttributeValue, Item } from '@keyweave/core/engine/attribute-value';
import type { Engine } from '@keyweave/core/engine/engine';
import type { ScanInput } from '@keyweave/core/engine/item-operations';
import { invalidInput } from '@keyweave/core/errors';
import { isReserved } from '@keyweave/core/keys/reserved';
import { patiently } from '@keyweave/core/transfer/scan-pages';
import { openSession } from '@keyweave/core/transfer/target';
import { itemSize } from '@keyweave/core/values/size';
import { liveSettings } from './live-settings.ts';
import type { TableSample } from './sample.ts';

export const DEFAULT_SAMPLE_ITEMS = 10_000;
/** Bounds the memory and the bill where items are large. */
const BYTES_PER_ITEM_WANTED = 4096;
/** The start of one scan could be a single partition, with one kind of item in it. */
const SEGMENTS = 16;

async function scanSome(session: Session, TableName: string, wanted: number): Promise<[Item[], isAll: boolean]> {
  const items: Item[] = [];
  const mostBytes = Math.max(wanted, DEFAULT_SAMPLE_ITEMS) * BYTES_PER_ITEM_WANTED;
  const open = Array.from({ length: SEGMENTS }, (_, Segment): ScanInput => ({ TableName, Segment }));
  for (let bytes = 0; open.length > 0 && items.length < wanted && bytes < mostBytes; ) {
    const Limit = Math.ceil(Math.min(wanted / SEGMENTS, wanted - items.length));
    const request = { ...(open.shift() as ScanInput), TotalSegments: SEGMENTS, Limit };
    const { Items = [], LastEvaluatedKey } = await patiently(session, () => session.send('Scan', request));
    for (const item of Items) {
      items.push(item);
      bytes += itemSize(item);
    }
    if (LastEvaluatedKey) open.push({ ...request, ExclusiveStartKey: LastEvaluatedKey });
  }
  return [items, open.length === 0];
}

async function onlyTable(session: Session): Promise<string> {
  const { TableNames } = await session.send('ListTables', {});
  if (TableNames.length === 1) return TableNames[0] as string;
  throw invalidInput(
    TableNames.length === 0
      ? 'There are no tables here. For DynamoDB, pass --aws; for a NoSQL Workbench model, --from FILE'
      : `Name the table with --table: ${TableNames.join(', ')}`,
  );
}

export interface SampleOptions {
  /** It can be left out where the engine has one table. */
  readonly table?: string | undefined;
  /** How many items to read at most. */
  readonly items?: number | undefined;
  /** The project's, which the model's name for the table leaves out. */
  readonly tablePrefix?: string | undefined;
}

/** Describes a live table, and reads items from all over it. It writes nothing. */
export async function sampleTable(engine: Engine, options: SampleOptions = {}): Promise<TableSample> {
  const { items: wanted = DEFAULT_SAMPLE_ITEMS, tablePrefix = '' } = options;
  const session = openSession(engine, undefined);
  const TableName = options.table ?? (await onlyTable(session));
  if (!TableName.startsWith(tablePrefix))
    throw invalidInput(
      `This project's tables start with "${tablePrefix}", so its client could not reach "${TableName}"`,
    );
  const live = (await session.send('DescribeTable', { TableName })).Table;
  const { settings, notes: settingNotes } = await liveSettings(session, live);
  const [scanned, isComplete] = await scanSome(session, TableName, wanted);
  const partitionKey = live.KeySchema[0]?.AttributeName as string;
  const items = scanned.filter((item) => !isReserved(item[partitionKey] as AttributeValue));
  const { KeySchema, AttributeDefinitions, GlobalSecondaryIndexes = [], LocalSecondaryIndexes = [] } = live;
  const notes = [
    items.length < scanned.length &&
      'A Keyweave model already lays this table out. Use that one if you have it: pushing another retires its patterns.',
    ...settingNotes,
  ];
  return {
    definition: {
      TableName: TableName.slice(tablePrefix.length),
      KeySchema,
      AttributeDefinitions,
      GlobalSecondaryIndexes: GlobalSecondaryIndexes.filter(({ IndexStatus }) => IndexStatus !== 'DELETING'),
      LocalSecondaryIndexes,
    },
    settings,
    items,
    isComplete,
    facets: [],
    declared: new Map(),
    notes: notes.filter((note) => note !== false),
  };
}
