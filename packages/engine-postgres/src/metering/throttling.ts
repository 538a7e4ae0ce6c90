import { type CancellationReason, ServiceError } from '@keyweave/core/engine/service-error';
import { tableArn } from '../tables/description.ts';
import type { Account, Cause } from './account.ts';
import type { Kind } from './tally.ts';

const PROVISIONED = 'ProvisionedThroughputExceededException';

/** Which error goes with a hot partition, and with an on-demand maximum, is not confirmed by AWS: it is a model. */
function errorName(cause: Cause, isProvisioned: boolean): string {
  if (cause === 'AccountLimitExceeded') return 'RequestLimitExceeded';
  return isProvisioned ? PROVISIONED : 'ThrottlingException';
}

const EXPLANATIONS: Record<Cause, string> = {
  ProvisionedThroughputExceeded: 'its provisioned throughput',
  MaxOnDemandThroughputExceeded: 'its maximum on-demand throughput',
  AccountLimitExceeded: "the account's quota",
  KeyRangeThroughputExceeded: 'what one partition can serve. Spread the requests over more partition keys',
};

export function throttling({ table, index }: Account, kind: Kind, cause: Cause): ServiceError {
  const name = errorName(cause, table.definition.BillingMode === 'PROVISIONED');
  const reason = `${index ? 'Index' : 'Table'}${kind === 'read' ? 'Read' : 'Write'}${cause}`;
  const resource = tableArn(table.name) + (index ? `/index/${index.name}` : '');
  const subject = index ? `the index ${index.name} of the table ${table.name}` : `the table ${table.name}`;
  return new ServiceError(name, `The ${kind}s of ${subject} exceed ${EXPLANATIONS[cause]}`, {
    [name === 'ThrottlingException' ? 'throttlingReasons' : 'ThrottlingReasons']: [{ reason, resource }],
  });
}

const CANCELLATION_CODES: Readonly<Record<string, string>> = {
  [PROVISIONED]: 'ProvisionedThroughputExceeded',
  ThrottlingException: 'ThrottlingError',
  RequestLimitExceeded: 'ThrottlingError',
  ItemCollectionSizeLimitExceededException: 'ItemCollectionSizeLimitExceeded',
};

/** What a transaction is told in place of the errors that its actions would get alone. */
export function cancellationReasons(refusals: readonly (ServiceError | undefined)[]): CancellationReason[] {
  return refusals.map((refusal) =>
    refusal ? { Code: CANCELLATION_CODES[refusal.name] as string, Message: refusal.message } : { Code: 'None' },
  );
}
