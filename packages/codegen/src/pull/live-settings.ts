import type { Session } from '@keyweave/core/client/session';
import type { ScalingDescription, ScalingPolicy } from '@keyweave/core/engine/capacity-operations';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { KeyweaveError } from '@keyweave/core/errors';
import { type AutoScaling, MAX_RECOVERY_DAYS, type TableSettings } from '@keyweave/core/model/table-settings';
import { isProvisioned } from '@keyweave/core/push/live-table';
import { ifSupported, readManifest } from '@keyweave/core/transfer/backup/manifest';
import type { TableSample } from './sample.ts';

type Found = Pick<TableSample, 'settings' | 'notes'>;
type Capacity = Pick<TableDescription, 'ProvisionedThroughput' | 'OnDemandThroughput'>;

const STREAMS = { KEYS_ONLY: 'keys', NEW_IMAGE: 'new', OLD_IMAGE: 'old', NEW_AND_OLD_IMAGES: 'both' } as const;

function described(live: TableDescription): TableSettings {
  const { StreamSpecification: stream, SSEDescription: encryption, Replicas = [] } = live;
  const kmsKey = encryption?.Status?.startsWith('DISABL') ? undefined : encryption?.KMSMasterKeyArn;
  return {
    ...(stream?.StreamEnabled && stream.StreamViewType && { stream: STREAMS[stream.StreamViewType] }),
    ...(live.TableClassSummary?.TableClass === 'STANDARD_INFREQUENT_ACCESS' && { tableClass: 'infrequent-access' }),
    ...(live.DeletionProtectionEnabled && { deletionProtection: true }),
    ...(kmsKey && { encryption: { kmsKey } }),
    ...(Replicas.length > 0 && { replicas: Replicas.map(({ RegionName }) => RegionName) }),
  };
}

/** On demand with no ceiling is the default, and goes unsaid. */
function onDemand({ OnDemandThroughput }: Capacity): TableSettings['billing'] {
  const { MaxReadRequestUnits: maxRead = 0, MaxWriteRequestUnits: maxWrite = 0 } = OnDemandThroughput ?? {};
  const caps = { ...(maxRead > 0 && { maxRead }), ...(maxWrite > 0 && { maxWrite }) };
  return Object.keys(caps).length > 0 ? caps : undefined;
}

function provisioned({ ProvisionedThroughput }: Capacity, scaling?: ScalingDescription): TableSettings['billing'] {
  const units = (fixed = 1, policy?: ScalingPolicy): number | AutoScaling =>
    policy ? { min: policy.MinCapacity, max: policy.MaxCapacity, target: policy.TargetValue } : fixed;
  return {
    read: units(ProvisionedThroughput?.ReadCapacityUnits, scaling?.Read),
    write: units(ProvisionedThroughput?.WriteCapacityUnits, scaling?.Write),
  };
}

/** `push` enforces a model's billing, so it is named only where that would change nothing. */
async function billingOf(session: Session, live: TableDescription): Promise<Found> {
  const { TableName, GlobalSecondaryIndexes = [] } = live;
  const parts: (Capacity & { IndexName?: string })[] = [live, ...GlobalSecondaryIndexes];
  const leftOut = (cause: string): Found => ({
    settings: {},
    notes: [`${cause}, so the model names no \`billing\`, and \`push\` leaves it be. Add it before you use \`infra\`.`],
  });
  const agreed = (all: TableSettings['billing'][], notes: string[] = []): Found =>
    new Set(all.map((each) => JSON.stringify(each))).size > 1
      ? leftOut('The table and its indexes differ in capacity')
      : { settings: all[0] ? { billing: all[0] } : {}, notes };
  if (!isProvisioned(live)) return agreed(parts.map(onDemand));
  const policies = (await ifSupported(session.send('DescribeAutoScaling', { TableName })))?.Policies;
  const all = parts.map((part) =>
    provisioned(
      part,
      policies?.find(({ IndexName }) => IndexName === part.IndexName),
    ),
  );
  if (policies) return agreed(all);
  // On AWS the policies belong to another service. Capacity that has moved is the one sign of them.
  const hasMoved = parts.some(
    ({ ProvisionedThroughput: each }) => each?.LastIncreaseDateTime || each?.LastDecreaseDateTime,
  );
  return hasMoved
    ? leftOut('The provisioned capacity has changed before, and may be auto scaled')
    : agreed(all, [
        'Auto scaling cannot be seen from here. If the table has it, give `billing` its { min, max, target }.',
      ]);
}

/** The settings that each take a request, and a permission, of their own. */
async function requested(session: Session, live: TableDescription): Promise<Found> {
  try {
    const { ttlAttribute, recoveryDays: days, tags } = await readManifest(session, live);
    return {
      settings: {
        ...(ttlAttribute !== undefined && { ttl: true, ttlAttribute }),
        ...(days && { backups: days === MAX_RECOVERY_DAYS || { days } }),
        ...(tags.length > 0 && { tags: Object.fromEntries(tags.map(({ Key, Value }) => [Key, Value])) }),
      },
      notes:
        ttlAttribute === undefined
          ? []
          : [
              `TTL deletes items by ${ttlAttribute}. Reads return them until then, unless you make that field stored(z.date(), 'epochSeconds') and its entity's \`ttl\`.`,
            ],
    };
  } catch (error) {
    if (!(error instanceof KeyweaveError && error.code === 'AccessDenied')) throw error;
    return { settings: {}, notes: ['TTL, backups and tags are left out, as these credentials may not read them all.'] };
  }
}

/** How a live table is run, as a model says it. */
export async function liveSettings(session: Session, live: TableDescription): Promise<Found> {
  const [billing, rest] = await Promise.all([billingOf(session, live), requested(session, live)]);
  return {
    settings: { ...billing.settings, ...described(live), ...rest.settings },
    notes: [...billing.notes, ...rest.notes],
  };
}
