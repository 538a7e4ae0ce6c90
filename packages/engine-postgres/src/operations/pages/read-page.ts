import { readUnits } from '@keyweave/core/capacity/units';
import type { PageOutput } from '@keyweave/core/engine/item-operations';
import { type Charge, capacityOf } from '../../capacity.ts';
import type { Context } from '../../context.ts';
import { haveSameIndexKey } from '../../items/index-entries.ts';
import { itemAddress } from '../../items/key-encoding.ts';
import { pickKey } from '../../items/key-rules.ts';
import { storedFilter } from '../../items/stored-filter.ts';
import { pageJson, projectedJson, StoredItem } from '../../items/stored-item.ts';
import type { Place } from '../../metering/meter.ts';
import { Json, type Reply } from '../../reply.ts';
import type { Page, Range } from '../../storage/reader.ts';
import type { Index } from '../../tables/table.ts';
import type { PagePlan } from './page-plan.ts';

const PAGE_BYTES = 1024 * 1024;
/** A fetched item counts toward the page in whole read units of this size. */
const FETCH_UNIT_BYTES = 4096;
const ITEMS_PER_FETCH = 16;

/** What a page read, before its filter and projection. */
interface Examined {
  /** Absent when the stored text can go into the reply as it is. */
  readonly items: StoredItem[] | undefined;
  readonly count: number;
  /** The row at which a limit stopped the page. */
  readonly last: StoredItem | undefined;
  readonly bytes: number;
  readonly fetchUnits: number;
}

export async function readPage(context: Context, plan: PagePlan, range: Range): Promise<Reply<PageOutput>> {
  const { table, index, filter, projection } = plan;
  const { reader, meter, hardships, clock } = context;
  // A scan counts toward the partition in which its page starts.
  const place: Place = { table, index, address: range.direction === 'across' ? range.from : range };
  const read = {
    tables: [table],
    keyspace: index?.keyspace ?? table.id,
    range,
    maxRows: Math.min(plan.limit ?? PAGE_BYTES, plan.fetchesItems ? PAGE_BYTES / FETCH_UNIT_BYTES : PAGE_BYTES),
    maxBytes: PAGE_BYTES,
  };
  const release = meter.admit('read', [place]);
  const lags = hardships !== undefined && plan.consistency === 'eventual';
  let page: Page;
  try {
    page = await (lags ? hardships.staleReads.page(reader, table, index, read, clock.now()) : reader.range(read));
  } finally {
    release();
  }
  const examined = index && plan.fetchesItems ? await fetchItems(context, plan, index, page) : examine(plan, page);
  const charge = chargeOf(plan, examined);
  const namesKey = table.definition.insights !== undefined && range.direction !== 'across' && page.count > 0;
  meter.record(charge, [namesKey ? { ...place, key: StoredItem.lastOf(page).item } : place]);
  const kept = filter ? examined.items?.filter(storedFilter(filter)) : examined.items;
  const itemsJson = (): Reply<PageOutput>['Items'] =>
    kept ? Json.list(kept.map((stored) => projectedJson(stored, projection))) : pageJson(page);
  return {
    Items: plan.countOnly ? undefined : itemsJson(),
    Count: kept?.length ?? examined.count,
    ScannedCount: examined.count,
    LastEvaluatedKey: examined.last && pickKey(examined.last.item, index?.entryKey ?? table.key.attributes),
    ConsumedCapacity: capacityOf(charge, plan.capacityMode),
  };
}

function examine({ filter, projection }: PagePlan, page: Page): Examined {
  return {
    items: filter || projection ? StoredItem.allOf(page) : undefined,
    count: page.count,
    last: page.full ? StoredItem.lastOf(page) : undefined,
    bytes: page.bytes,
    fetchUnits: 0,
  };
}

/** Reads the items of a local index's entries, a few at a time, until together they fill the page. */
async function fetchItems(
  context: Context,
  { table, consistency }: PagePlan,
  index: Index,
  page: Page,
): Promise<Examined> {
  const entries = StoredItem.allOf(page);
  const items: StoredItem[] = [];
  let bytes = 0;
  let fetchedBytes = 0;
  let fetchUnits = 0;
  for (let start = 0; start < entries.length; start += ITEMS_PER_FETCH) {
    const some = entries.slice(start, start + ITEMS_PER_FETCH);
    const rows = await context.reader.rows(
      [table],
      some.map((entry) => itemAddress(table, entry.item)),
    );
    for (const [position, entry] of some.entries()) {
      const stored = StoredItem.fromRow(rows[position]);
      // Since its entry was read, an item may have been deleted, or moved out of the range.
      if (stored && haveSameIndexKey(index, entry.item, stored.item)) items.push(stored);
      bytes += entry.size;
      fetchUnits += readUnits(stored?.size ?? 0, consistency);
      fetchedBytes += readUnits(stored?.size ?? 0, 'strong') * FETCH_UNIT_BYTES;
      if (bytes + fetchedBytes >= PAGE_BYTES) return { items, count: items.length, last: entry, bytes, fetchUnits };
    }
  }
  return { items, count: items.length, last: page.full ? entries.at(-1) : undefined, bytes, fetchUnits };
}

function chargeOf({ table, index, consistency }: PagePlan, { bytes, fetchUnits }: Examined): Charge {
  const units = readUnits(bytes, consistency);
  return index
    ? { table, kind: 'read', units: fetchUnits, indexes: [{ index, units }] }
    : { table, kind: 'read', units, indexes: [] };
}
