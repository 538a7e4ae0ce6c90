import type { EntityOptions, TableOptions } from './options.ts';

/** Provisioned capacity that follows the load. */
export interface AutoScaling {
  min: number;
  max: number;
  /** The share of capacity to keep in use, from 20 to 90 percent. The default is 70. */
  target?: number;
}

/** Capacity units a second, for the table and for each global index. */
export interface ProvisionedBilling {
  read: number | AutoScaling;
  write: number | AutoScaling;
}

/** On demand, with a ceiling in request units a second, for the table and for each global index. */
export interface CappedBilling {
  maxRead?: number;
  maxWrite?: number;
}

/** How a table is run. `push` leaves a setting that the model does not mention as the live table has it. */
export interface TableSettings {
  /** A new table is on demand unless this says otherwise. */
  billing?: 'on-demand' | CappedBilling | ProvisionedBilling;
  tableClass?: 'standard' | 'infrequent-access';
  deletionProtection?: boolean;
  /** What each change record holds. `true` is `'both'`: the item before and after. */
  stream?: boolean | 'keys' | 'new' | 'old' | 'both';
  /** Point-in-time recovery. `true` keeps 35 days. */
  backups?: boolean | { days: number };
  /** Switches TTL on though no entity has a `ttl`, and lets a plain field be stored as the `ttlAttribute`. */
  ttl?: true;
  /** The other regions that hold a copy of the table. */
  replicas?: readonly string[];
  /** Whose key encrypts the table at rest. */
  encryption?: 'aws-owned' | 'aws-managed' | { kmsKey: string };
  /** Tags that the table must have. It may have others. */
  tags?: Readonly<Record<string, string>>;
}

const STREAM_VIEWS = { keys: 'KEYS_ONLY', new: 'NEW_IMAGE', old: 'OLD_IMAGE', both: 'NEW_AND_OLD_IMAGES' } as const;
export const MAX_RECOVERY_DAYS = 35;
const DEFAULT_TARGET = 70;

export function isProvisioned(billing: TableSettings['billing']): billing is ProvisionedBilling {
  return typeof billing === 'object' && ('read' in billing || 'write' in billing);
}

/** Replication reads the stream, so replicas turn it on. */
export function streamView({
  stream,
  replicas,
}: TableSettings): (typeof STREAM_VIEWS)['keys' | 'new' | 'old' | 'both'] | undefined {
  if (stream === true || replicas?.length) return STREAM_VIEWS.both;
  return stream ? STREAM_VIEWS[stream] : undefined;
}

/** How far back the table can be restored. 0 is off. */
export function recoveryDays({ backups }: TableSettings): number {
  return typeof backups === 'object' ? backups.days : backups ? MAX_RECOVERY_DAYS : 0;
}

export function autoScaling(
  { billing }: TableSettings,
  direction: 'read' | 'write',
): Required<AutoScaling> | undefined {
  const capacity = isProvisioned(billing) ? billing[direction] : undefined;
  return typeof capacity === 'object' ? { ...capacity, target: capacity.target ?? DEFAULT_TARGET } : undefined;
}

/** The attribute that TTL must be switched on for, if any item expires. */
export function expiryAttribute({
  entities,
  options,
}: {
  readonly options: TableOptions;
  readonly entities: readonly { readonly options: Pick<EntityOptions, 'ttl'> }[];
}): string | undefined {
  const isOn = options.ttl || entities.some((entity) => entity.options.ttl !== undefined);
  return isOn ? (options.ttlAttribute ?? '_ttl') : undefined;
}
