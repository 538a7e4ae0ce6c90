import type { FileHandle } from 'node:fs/promises';
import { inChunks } from '../../client/batches/map-limited.ts';
import { resendUntilDone } from '../../client/batches/resend.ts';
import type { Secret } from '../../client/encryption.ts';
import type { Session } from '../../client/session.ts';
import type { Item } from '../../engine/attribute-value.ts';
import type { WriteRequest } from '../../engine/item-operations.ts';
import { isServiceError } from '../../engine/service-error.ts';
import type { CreateTableInput } from '../../engine/table-operations.ts';
import { KeyweaveError } from '../../errors.ts';
import { RESTORING_ATTRIBUTE, refuseIncomplete } from '../../push/layout-record.ts';
import { describe, settled } from '../../push/live-table.ts';
import { asSentence } from '../as-sentence.ts';
import { openToRead } from '../files.ts';
import { InFlight } from '../in-flight.ts';
import { isEncrypted, openSession, readRecord, type Store } from '../target.ts';
import type { BackupInfo } from './backup-table.ts';
import { checkContainer, damaged, readContainer } from './container.ts';
import type { Manifest, Part, Summary } from './manifest.ts';
import { RestoreMark } from './restore-mark.ts';
import { applySettings, loadingDefinition } from './table-setup.ts';

const BATCH_ITEMS = 25;
const BATCHES_AT_ONCE = 24;

export interface RestoreOptions {
  /** The new table's name. The default is the name that it had. */
  table?: string | undefined;
  key?: Secret | undefined;
  /** Makes the new table unencrypted, although the old one was encrypted. */
  unencrypted?: boolean | undefined;
  /** Finishes a restore of this file that was cut short. */
  resume?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((items: number, total: number) => void) | undefined;
}

export interface RestoreResult {
  table: string;
  backup: BackupInfo;
  /** The settings that the new table lacks, each with the reason. */
  notRestored: string[];
}

interface Verified {
  readonly id: string;
  readonly info: BackupInfo;
  readonly manifest: Manifest;
  parts(): AsyncIterable<Part>;
}

async function verify(file: FileHandle, key: Secret | undefined): Promise<Verified> {
  const header = await checkContainer(file);
  const parts = (): AsyncIterable<Part> => readContainer(file, header, key) as AsyncIterable<Part>;
  let manifest: Manifest | undefined;
  let summary: Summary | undefined;
  let items = 0;
  for await (const part of parts()) {
    if ('manifest' in part) manifest = part.manifest;
    else if ('page' in part) items += part.page.length;
    else summary = part.summary;
  }
  if (!manifest || summary?.items !== items) throw damaged('a part of it is missing');
  const info = {
    table: manifest.table.TableName,
    startedAt: manifest.startedAt,
    encrypted: header.encrypted,
    ...summary,
  };
  return { id: header.id, info, manifest, parts };
}

/** Reads a backup file through, and says what it holds. It throws wherever a restore would refuse the file. */
export async function verifyBackup(path: string, { key }: Pick<RestoreOptions, 'key'> = {}): Promise<BackupInfo> {
  const file = await openToRead(path);
  return verify(file, key)
    .then(({ info }) => info)
    .finally(() => file.close());
}

function taken(name: string): KeyweaveError {
  return new KeyweaveError(
    'AlreadyExists',
    `The table "${name}" exists, and a restore makes a new one. Name it with --table`,
  );
}

/** Whether the table is there, as a restore of this file left it. Throws at any other table of the name. */
async function resumes(session: Session, name: string, { id }: Verified, { resume }: RestoreOptions): Promise<boolean> {
  const live = await describe(session, { name });
  if (!live) return false;
  const record = live.TableStatus === 'ACTIVE' ? await readRecord(session, live) : undefined;
  if (record?.[RESTORING_ATTRIBUTE]?.S !== id) throw taken(name);
  if (!resume) refuseIncomplete(name, record);
  return true;
}

async function create(session: Session, definition: CreateTableInput): Promise<void> {
  try {
    await session.sendRaw('CreateTable', definition, false);
  } catch (error) {
    if (isServiceError(error, 'ResourceInUseException')) throw taken(definition.TableName);
    const failure = session.failure(error);
    if (!definition.SSESpecification) throw failure;
    const advice = 'The backup is of an encrypted table; --unencrypted restores it without encryption';
    throw new KeyweaveError(failure.code, `${asSentence(failure.message)} ${advice}`, { cause: error });
  }
}

function putAll(session: Session, table: string, items: readonly Item[]): Promise<void> {
  const pending = new Map<string, WriteRequest>(
    items.map((Item, position) => [`${position}`, { PutRequest: { Item } }]),
  );
  return resendUntilDone(session, pending, async () => {
    const { UnprocessedItems = {} } = await session.send('BatchWriteItem', {
      RequestItems: { [table]: [...pending.values()] },
    });
    pending.clear();
    for (const [position, request] of Object.values(UnprocessedItems).flat().entries())
      pending.set(`${position}`, request);
  });
}

async function load(
  session: Session,
  mark: RestoreMark,
  { parts, info }: Verified,
  options: RestoreOptions,
): Promise<void> {
  const inFlight = new InFlight(BATCHES_AT_ONCE);
  let loaded = 0;
  await mark.set();
  try {
    for await (const part of parts()) {
      for (const batch of 'page' in part ? inChunks(mark.holdBack(part.page), BATCH_ITEMS) : []) {
        await inFlight.add(batch, 1, async () => {
          await putAll(session, mark.TableName, batch);
          loaded += batch.length;
          options.onProgress?.(loaded, info.items);
        });
      }
    }
  } finally {
    await inFlight.finish();
  }
  await mark.lift();
  options.onProgress?.(info.items, info.items);
}

async function discard(session: Session, name: string, cause: unknown): Promise<never> {
  const { code, message } = session.failure(cause);
  const unstoppable = session.with({ signal: undefined });
  const outcome = await settled(unstoppable, { name })
    .then(() => unstoppable.send('DeleteTable', { TableName: name }))
    .then(
      () => 'was deleted',
      () => 'could not be deleted: delete it before you try again',
    );
  throw new KeyweaveError(code, `${asSentence(message)} The incomplete table "${name}" ${outcome}`, { cause });
}

/** Makes a new table from a backup file, on any engine. The whole file is checked before anything is created. */
export async function restoreTable(store: Store, path: string, options: RestoreOptions = {}): Promise<RestoreResult> {
  const session = openSession(store, options.signal);
  const file = await openToRead(path);
  try {
    const backup = await verify(file, options.key);
    const { manifest, info } = backup;
    const name = options.table ?? info.table;
    const resumed = await resumes(session, name, backup, options);
    const encrypted = isEncrypted(manifest.table) && !options.unencrypted;
    if (!resumed) await create(session, loadingDefinition(manifest, name, encrypted));
    try {
      await settled(session, { name });
      await load(session, new RestoreMark(session, name, manifest.table, backup.id), backup, options);
    } catch (error) {
      // Others may have written to a table that has stood for a while, and it still has its mark.
      if (resumed) throw error;
      await discard(session, name, error);
    }
    return { table: name, backup: info, notRestored: await applySettings(session, name, manifest) };
  } finally {
    await file.close();
  }
}
