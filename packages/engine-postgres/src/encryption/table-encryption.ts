// A table's SSESpecification and SSEDescription.
import type { TableDescription, TableSettings } from '@keyweave/core/engine/table-operations';
import type { Context } from '../context.ts';
import type { KeyRecord } from '../storage/key-store.ts';
import type { Encryption } from '../tables/definition.ts';
import { Constraints } from '../validation/constraints.ts';
import { invalidParameter } from '../validation/invalid.ts';
import { masterArn } from './master-keys.ts';

/** The AWS managed key, for which the engine's default stands. */
const MANAGED_KEY = 'alias/aws/dynamodb';

/**
 * The encryption that a request asks for, with a new data key if it needs one. `current` is that of the table, or of
 * the one that it is restored from, and holds unless the request changes it.
 */
export async function requestedEncryption(
  { vault }: Context,
  specification: TableSettings['SSESpecification'],
  current?: Encryption,
): Promise<Encryption | undefined> {
  checkSpecification(specification);
  // Without the present key, the rows could be neither read nor converted.
  if (specification != null && current?.dataKey !== undefined) await vault.load(current.dataKey);
  if (specification != null && !specification.Enabled) return undefined;
  const name = specification?.KMSMasterKeyId === MANAGED_KEY ? undefined : (specification?.KMSMasterKeyId ?? undefined);
  if (current?.dataKey !== undefined) {
    const record = await vault.record(current.dataKey);
    if (specification == null || name === record.requested) return encryptionBy(record);
  }
  return specification == null ? undefined : encryptionBy(await vault.create(name));
}

export function encryptionBy(record: KeyRecord): Encryption {
  return { dataKey: record.id, masterKey: masterArn(record), requested: record.requested };
}

/** The same, for a table whose rows are as `from` left them, and so have to be converted in the background. */
export function converting(encryption: Encryption | undefined, from: Encryption | undefined): Encryption {
  if (encryption?.dataKey === undefined) return { converting: 'DISABLING' };
  const allSealed = from?.dataKey !== undefined && from.converting !== 'ENABLING';
  return { ...encryption, converting: allSealed ? 'UPDATING' : 'ENABLING' };
}

/** What UpdateTable makes of a table's encryption. */
export async function updatedEncryption(
  context: Context,
  specification: TableSettings['SSESpecification'],
  current: Encryption | undefined,
): Promise<Encryption | undefined> {
  if (specification == null) return current;
  const next = await requestedEncryption(context, specification, current);
  return next?.dataKey === current?.dataKey ? current : converting(next, current);
}

/** What asks another Region for the same encryption. One that lacks a key of the same name uses its default. */
export function specificationFor(
  { vault }: Context,
  encryption: Encryption | undefined,
): TableSettings['SSESpecification'] {
  if (encryption?.dataKey === undefined) return { Enabled: false };
  const { requested } = encryption;
  return { Enabled: true, ...(requested !== undefined && vault.hasMaster(requested) && { KMSMasterKeyId: requested }) };
}

export function describeEncryption(encryption: Encryption | undefined): TableDescription['SSEDescription'] {
  if (encryption === undefined) return undefined;
  const { converting: Status = 'ENABLED', masterKey } = encryption;
  return { Status, ...(masterKey !== undefined && { SSEType: 'KMS', KMSMasterKeyArn: masterKey }) };
}

function checkSpecification(specification: TableSettings['SSESpecification']): void {
  const check = new Constraints();
  if (check.optional(specification, 'sSESpecification', 'map')) {
    check.optional(specification.Enabled, 'sSESpecification.enabled', 'boolean');
    check.optional(specification.KMSMasterKeyId, 'sSESpecification.kMSMasterKeyId', 'string');
    check.oneOf(specification.SSEType, 'sSESpecification.sSEType', ['AES256', 'KMS']);
  }
  check.finish();
  const { Enabled, SSEType, KMSMasterKeyId } = specification ?? {};
  if (!Enabled && (SSEType != null || KMSMasterKeyId != null))
    throw invalidParameter('SSEType and KMSMasterKeyId can not be specified if Enabled is false');
  if (SSEType != null && SSEType !== 'KMS') throw invalidParameter(`SSEType ${SSEType} is not supported`);
}
