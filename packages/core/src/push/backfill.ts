import { mapLimited } from '../client/batches/map-limited.ts';
import { resendUntilDone } from '../client/batches/resend.ts';
import type { Entity } from '../client/entity.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { write } from '../client/writes/write.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { ScanInput } from '../engine/item-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { RepairIntent, type Repairs } from './repair.ts';

const WRITES_AT_ONCE = 64;

function repairsFor(entity: Entity, ids: readonly string[]): Repairs | undefined {
  const dependents = entity.dependents.filter(({ derivation }) => ids.includes(derivation.id as string));
  const unique = ids
    .map((id) => entity.table.plan.layout[id])
    .some((entry) => entry?.entity === entity.name && entry.kind === 'unique');
  return dependents.length > 0 || unique ? { dependents, unique } : undefined;
}

/** Says whether it had to write. */
async function repair(session: Session, entity: Entity, repairs: Repairs, item: Item): Promise<boolean> {
  const intent = new RepairIntent(entity, repairs, item);
  const plan = intent.plan(undefined, session.shared.now());
  if (plan.kind === 'ConditionCheck' && !plan.markers?.length) return false;
  const unsent = new Map([['', item]]);
  try {
    await resendUntilDone(session, unsent, () => write(session, intent, 'none').then(() => unsent.clear()));
    return true;
  } catch (error) {
    if (error instanceof KeyweaveError && error.code === 'NotFound') return false;
    throw error;
  }
}

/** Scans the table, and gives its items what these layout entries need. Says how many it changed. */
export async function backfill(session: Session, table: Table, ids: readonly string[]): Promise<number> {
  const work = table.entities
    .map((entity) => ({ entity, repairs: repairsFor(entity, ids) }))
    .filter(({ repairs }) => repairs);
  let changed = 0;
  for (
    let request: ScanInput | undefined = { TableName: table.name, ConsistentRead: true };
    request && work.length > 0;
  ) {
    const { Items = [], LastEvaluatedKey }: { Items?: Item[]; LastEvaluatedKey?: Item } = await session.send(
      'Scan',
      request,
    );
    await mapLimited(Items, WRITES_AT_ONCE, async (item) => {
      const job = work.find(({ entity }) => entity.plan.owns(item));
      if (job && (await repair(session, job.entity, job.repairs as Repairs, item))) changed++;
    });
    request = LastEvaluatedKey && { ...request, ExclusiveStartKey: LastEvaluatedKey };
  }
  return changed;
}
