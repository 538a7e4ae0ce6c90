// An incremental export has one record for each item that changed: how it was before the first change and after the last.
import type { Item } from '@keyweave/core/engine/attribute-value';
import { changedItem, imagesOf } from '../changes/logged-change.ts';
import { itemAddress } from '../items/key-encoding.ts';
import { pickKey } from '../items/key-rules.ts';
import { StoredItem } from '../items/stored-item.ts';
import { pinnedPosition, readChanges } from '../recovery/snapshot.ts';
import type { Step } from '../recovery/step.ts';
import { type RowAddress, rowId } from '../storage/rows.ts';

interface Span {
  readonly address: RowAddress;
  readonly key: Item;
  readonly before: Item | undefined;
  readonly after: Item | undefined;
  readonly time: number;
}

/** Gathers the records in the export's own keyspace, each as an item of maps, so that any number fit. */
export async function collectChanges(step: Step): Promise<void> {
  const { context, state, source, target } = step;
  const { ExportToTime = 0 } = state.export?.IncrementalExportSpecification ?? {};
  const from = state.cursor?.logPosition ?? (await pinnedPosition(step));
  const end = await context.logStore.positionAt(source.table.id, Math.round(ExportToTime * 1000));
  const entries = await readChanges(step, from, end);
  const spans = new Map<string, Span>();
  for (const entry of entries.filter(changedItem)) {
    const { before, after, keyed } = imagesOf(entry);
    const address = itemAddress(target.table, keyed);
    const first = spans.get(rowId(address)) ?? {
      address,
      key: pickKey(keyed, target.table.key.attributes),
      before: before?.item,
    };
    spans.set(rowId(address), { ...first, after: after?.item, time: entry.time });
  }
  const changed = [...spans.values()];
  const earlier = await target.itemsAt(changed.map(({ address }) => address));
  const changes = changed.map((span, position) => {
    const known = earlier[position];
    const record = recordOf(known ? { ...span, before: known.item.OldImage?.M } : span);
    return { address: span.address, row: record && StoredItem.of(record) };
  });
  const logPosition = from + entries.length;
  await step.commit({ cursor: logPosition < end ? { logPosition } : undefined }, changes);
}

/** An item that came and went has no record. */
function recordOf({ key, before, after, time }: Span): Item | undefined {
  if (!before && !after) return undefined;
  return {
    Metadata: { M: { WriteTimestampMicros: { N: `${time * 1000}` } } },
    Keys: { M: key },
    ...(before && { OldImage: { M: before } }),
    ...(after && { NewImage: { M: after } }),
  };
}
