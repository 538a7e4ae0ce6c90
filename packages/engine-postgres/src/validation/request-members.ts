// Members that several operations share.
import type { ConditionalAction, DeleteItemInput, UpdateItemInput } from '@keyweave/core/engine/item-operations';
import type { Constraints } from './constraints.ts';
import { invalid } from './invalid.ts';

const CAPACITY_MODES = ['INDEXES', 'TOTAL', 'NONE'];
const METRICS_MODES = ['SIZE', 'NONE'];
const RETURN_VALUES = ['ALL_NEW', 'UPDATED_OLD', 'ALL_OLD', 'NONE', 'UPDATED_NEW'];
const OLD_OR_NOTHING = ['ALL_OLD', 'NONE'];

export function checkCapacityMode(check: Constraints, input: { ReturnConsumedCapacity?: string }): void {
  check.oneOf(input.ReturnConsumedCapacity, 'returnConsumedCapacity', CAPACITY_MODES);
}

export function checkMetricsMode(check: Constraints, input: { ReturnItemCollectionMetrics?: string }): void {
  check.oneOf(input.ReturnItemCollectionMetrics, 'returnItemCollectionMetrics', METRICS_MODES);
}

export function checkFailureReturn(check: Constraints, action: ConditionalAction): void {
  check.oneOf(action.ReturnValuesOnConditionCheckFailure, 'returnValuesOnConditionCheckFailure', OLD_OR_NOTHING);
}

export function checkWriteMembers(check: Constraints, input: Omit<UpdateItemInput, 'Key'>): void {
  checkCapacityMode(check, input);
  checkMetricsMode(check, input);
  check.oneOf(input.ReturnValues, 'returnValues', RETURN_VALUES);
  checkFailureReturn(check, input);
}

export function requireOldOrNothing({ ReturnValues }: Pick<DeleteItemInput, 'ReturnValues'>): void {
  if (ReturnValues != null && !OLD_OR_NOTHING.includes(ReturnValues)) {
    throw invalid('ReturnValues can only be ALL_OLD or NONE');
  }
}

/** Refuses the members that DynamoDB has and this engine lacks, since ignoring one would pretend that it worked. */
export function refuseUnsupported(input: object, members: readonly string[]): void {
  for (const member of members) {
    if ((input as Record<string, unknown>)[member] != null) {
      throw invalid(`Keyweave's PostgreSQL engine does not support the parameter ${member}`);
    }
  }
}
