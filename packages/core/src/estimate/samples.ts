import { amount, checkMembers } from '../capacity/amounts.ts';
import type { Entity } from '../client/entity.ts';
import type { Values } from '../client/plan.ts';
import type { Session } from '../client/session.ts';
import { putIntent } from '../client/writes/put.ts';
import type { Item } from '../engine/attribute-value.ts';
import { invalidInput, KeyweaveError } from '../errors.ts';
import { RESERVED_PREFIX } from '../keys/reserved.ts';
import { itemSize, MAX_ITEM_BYTES } from '../values/size.ts';
import { madeUpValues } from './made-up-values.ts';
import type { Population } from './workload.ts';

/** An item that stands for many. */
export interface Sample {
  readonly values: Values;
  /** What it holds beyond its fields, to make up a stated size. */
  readonly padding: number;
}

export interface Sampled {
  readonly count: number;
  readonly samples: readonly Sample[];
  readonly origin: 'samples' | 'bytes' | 'schema' | 'table';
}

export function storedForm(entity: Entity, { values, padding }: Sample): Item {
  const item = entity.encode(values);
  return padding > RESERVED_PREFIX.length
    ? { ...item, [RESERVED_PREFIX]: { S: 'x'.repeat(padding - RESERVED_PREFIX.length) } }
    : item;
}

/** What a workload says of an entity comes first, then the live table, and last the schema. */
export function sampled(entity: Entity, given: Population = {}, live?: Sampled): Sampled {
  const field = `entities.${entity.name}`;
  checkMembers(field, given, ['count', 'samples', 'bytes']);
  const count = amount(`${field}.count`, given.count ?? live?.count ?? 0);
  if (given.samples !== undefined && !(Array.isArray(given.samples) && given.samples.length > 0)) {
    throw invalidInput(`${field}.samples must be a list of at least one item`, { fields: [`${field}.samples`] });
  }
  const all = given.samples?.map((input, position) => valuesOf(entity, input, `${field}.samples[${position}]`)) ??
    live?.samples.map(({ values }) => values) ?? [madeUpValues(entity)];
  const samples = all.map((values) => {
    const least = given.bytes === undefined ? 0 : itemSize(entity.encode(values));
    return {
      values,
      padding:
        given.bytes === undefined ? 0 : Math.ceil(amount(`${field}.bytes`, given.bytes, 1, MAX_ITEM_BYTES)) - least,
    };
  });
  return {
    count,
    samples,
    origin: given.bytes !== undefined ? 'bytes' : given.samples ? 'samples' : (live?.origin ?? 'schema'),
  };
}

function valuesOf(entity: Entity, input: unknown, field: string): Values {
  return named(
    field,
    () => putIntent(entity, 'create', input, undefined).plan(undefined, Date.now())?.result as Values,
  );
}

/** Puts the workload's field before a refusal from the client. */
export function named<Result>(field: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof KeyweaveError && error.code === 'InvalidInput'
      ? invalidInput(`${field}: ${error.message}`, { fields: [field] })
      : error;
  }
}

const SEGMENTS = 8;
const ITEMS_A_SEGMENT = 250;

/** Reads up to 2,000 items of each table. Counts are each entity's share of the table's own count. */
export async function sampleTables(session: Session): Promise<Map<string, Sampled>> {
  const found = new Map<string, Sampled>();
  for (const table of session.shared.tables) {
    const scans = Array.from({ length: SEGMENTS }, (_, Segment) =>
      session.send('Scan', { TableName: table.name, Segment, TotalSegments: SEGMENTS, Limit: ITEMS_A_SEGMENT }),
    );
    const pages = await Promise.all(scans);
    const items = pages.flatMap((page) => page.Items ?? []);
    const { ItemCount = 0 } = (await session.send('DescribeTable', { TableName: table.name })).Table;
    const scale = pages.some((page) => page.LastEvaluatedKey) ? Math.max(1, ItemCount / items.length) : 1;
    for (const entity of table.entities) {
      const samples = items
        .filter((item) => entity.plan.owns(item))
        .map((item) => ({ values: entity.decode(item), padding: 0 }));
      if (samples.length > 0)
        found.set(entity.name, { count: Math.round(samples.length * scale), samples, origin: 'table' });
    }
  }
  return found;
}
