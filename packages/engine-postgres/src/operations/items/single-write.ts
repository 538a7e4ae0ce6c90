// What PutItem, UpdateItem and DeleteItem share.
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { UpdateItemInput, WriteItemOutput } from '@keyweave/core/engine/item-operations';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { capacityOf } from '../../capacity.ts';
import type { Context } from '../../context.ts';
import { project, type Update } from '../../expressions/index.ts';
import { collectionMetrics } from '../../items/collection-metrics.ts';
import type { PlannedWrite, WriteOutcome } from '../../items/planned-write.ts';
import { writeItems } from '../../items/write-items.ts';
import type { Json, Reply } from '../../reply.ts';
import { normaliseItem } from '../../validation/attribute-values.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { checkWriteMembers } from '../../validation/request-members.ts';

type WriteInput = Omit<UpdateItemInput, 'Key'>;

/** Checks the members that need no table, and returns the table's name and the canonical item or key. */
export function readWriteRequest(
  input: WriteInput,
  subject: Item,
  path: 'item' | 'key',
): [name: string, subject: Item] {
  const name = tableNameOf(input.TableName);
  const check = new Constraints();
  check.required(subject, path, 'map');
  checkWriteMembers(check, input);
  check.finish();
  return [name, normaliseItem(subject)];
}

export async function runSingleWrite(
  context: Context,
  write: PlannedWrite,
  input: WriteInput,
  update?: Update,
): Promise<Reply<WriteItemOutput>> {
  const metrics = input.ReturnItemCollectionMetrics === 'SIZE' ? await collectionMetrics(context, write) : undefined;
  const outcome = (await writeItems(context, [write]))[0] as WriteOutcome;
  const reply = writeReply(outcome, input, update);
  reply.ItemCollectionMetrics = metrics;
  return reply;
}

/** Throws if the write's condition did not hold. */
export function writeReply(
  outcome: WriteOutcome,
  input: Omit<WriteInput, 'TableName'>,
  update?: Update,
): Reply<WriteItemOutput> {
  if (!outcome.applied) {
    const shown = input.ReturnValuesOnConditionCheckFailure === 'ALL_OLD' ? outcome.before : undefined;
    const details = shown && { Item: structuredClone(shown.item) };
    throw new ServiceError('ConditionalCheckFailedException', 'The conditional request failed', details);
  }
  return {
    Attributes: returnedAttributes(input.ReturnValues ?? 'NONE', outcome, update ?? []),
    ConsumedCapacity: capacityOf(outcome.charge, input.ReturnConsumedCapacity),
    ItemCollectionMetrics: undefined,
  };
}

function returnedAttributes(
  mode: NonNullable<WriteInput['ReturnValues']>,
  { before, after }: WriteOutcome,
  update: Update,
): Item | Json<Item> | undefined {
  if (mode === 'NONE') return undefined;
  const stored = mode === 'ALL_OLD' || mode === 'UPDATED_OLD' ? before : after;
  if (stored === undefined || mode === 'ALL_OLD' || mode === 'ALL_NEW') return stored?.json;
  // After a removal from a list, `UPDATED_NEW` gives the element that moved into the position, as DynamoDB does.
  const touched = project(
    stored.item,
    update.map((action) => action.path),
  );
  return Object.keys(touched).length > 0 ? touched : undefined;
}
