// A copy is a backup, restore, import or export: a list of stages that background work goes through, a step at a time.
import { randomBytes } from 'node:crypto';
import type { ExportTableInput, ImportTableInput } from '@keyweave/core/engine/transfer-operations';
import type { Context } from '../context.ts';
import type { CopyKind, CopyNeeds, CopyRecord } from '../storage/copy-store.ts';
import type { RowPosition } from '../storage/rows.ts';
import type { TableDefinition } from '../tables/definition.ts';
import { tableArn } from '../tables/description.ts';

// These are stored as JSON, so their shape is part of the database's format.

export type Stage =
  | 'copy'
  | 'rewind'
  | 'release'
  | 'index'
  | 'activate'
  | 'load'
  | 'abandon'
  | 'announce'
  | 'collect'
  | 'write'
  | 'manifest'
  | 'discard';

/** A keyspace of items, and the table that they are or were items of. */
export interface ShelfRecord {
  readonly id: number;
  readonly name: string;
  readonly definition: TableDefinition;
}

/** How far the current stage has come. */
export interface Cursor {
  readonly row?: RowPosition;
  readonly logPosition?: number;
  /** The file being imported, and how many of its rows are done. */
  readonly file?: { readonly key: string; readonly version: string; readonly rows: number };
}

export interface CopyState {
  /** Those that are left. The first is under way. */
  readonly stages: readonly Stage[];
  readonly cursor?: Cursor | undefined;
  readonly source?: ShelfRecord;
  readonly target: ShelfRecord;
  /** What the target holds, or for an import what has been put into it, and for a finished export what its files hold. */
  readonly items: number;
  readonly bytes: number;
  /** Epoch milliseconds. */
  readonly endedAt?: number;
  readonly expiresAt?: number;
  readonly failure?: { readonly code: string; readonly message: string };
  readonly cancelled?: true;
  readonly backupName?: string;
  /** The request of an import or export, with its defaults filled in, and a hash of it as it came. */
  readonly import?: ImportTableInput;
  readonly export?: ExportTableInput;
  readonly requestHash?: string;
  /** An export's FilterSpecification, as JSON that may be sealed. */
  readonly filter?: string | undefined;
  /** The rows that an import has skipped, and where the first few are. */
  readonly skipped?: { readonly count: number; readonly first: readonly string[] };
  /** The data files that an export has written. */
  readonly files?: number;
}

export type Copy = CopyRecord<CopyState>;

export const DAY = 24 * 3600 * 1000;

export function needsOf({ stages, source, expiresAt }: CopyState): CopyNeeds {
  return { reads: stages.includes('release') ? source?.id : undefined, dueAt: stages.length > 0 ? 0 : expiresAt };
}

export function shelfRecord({ id, name, definition }: ShelfRecord): ShelfRecord {
  return { id, name, definition };
}

/** All of a new copy but its state. */
export async function newCopy(context: Context, kind: CopyKind, tableName: string): Promise<Omit<Copy, 'state'>> {
  const [id] = (await context.tableStore.newKeyspaces(1)) as [number];
  const createdAt = Math.floor(context.clock.now());
  const label = `${`${createdAt}`.padStart(14, '0')}-${randomBytes(4).toString('hex')}`;
  return { id, kind, arn: `${tableArn(tableName)}/${kind}/${label}`, tableName, createdAt, revision: 0 };
}
