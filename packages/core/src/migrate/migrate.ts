import { createHash } from 'node:crypto';
import type { Entity } from '../client/entity.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { TableDescription } from '../engine/table-operations.ts';
import { invalidInput, KeyweaveError } from '../errors.ts';
import { changeLayout, checkLayout, declared, declareLayout, isOwn } from '../push/change-layout.ts';
import { type Layout, type LayoutRecord, type RecordedEntry, readLayout } from '../push/layout-record.ts';
import { describe, isProvisioned, missingIndexes } from '../push/live-table.ts';
import { BatchUpdates } from './batch-updates.ts';
import { Checkpoint } from './checkpoint.ts';
import { Pacer } from './cost.ts';
import type { Run } from './page-worker.ts';
import { Rewriter } from './rewriter.ts';
import { TablePass } from './table-pass.ts';
import type { MigrateOptions, MigrateResult, TableMigration } from './types.ts';
import type { Scope } from './wanted-item.ts';

const DEFAULT_SEGMENTS = 8;
const MAX_SEGMENTS = 64;
const OPTIONS = ['dryRun', 'verify', 'rolling', 'writeCapacity', 'readCapacity', 'segments', 'onProgress'];

export interface PassOptions extends MigrateOptions {
  /** Also removes what the model no longer has, and encrypts under the newest key. `push` does neither. */
  readonly tidy: boolean;
}

function checkOptions(options: MigrateOptions): void {
  // A misspelt `dryRun` must not start a real run.
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw invalidInput(`migrate has no option "${unknown}". It takes ${OPTIONS.join(', ')}`);
  const { segments = 1, readCapacity = 1, writeCapacity = 1 } = options;
  if (!Number.isInteger(segments) || segments < 1 || segments > MAX_SEGMENTS)
    throw invalidInput(`migrate: segments must be a whole number from 1 to ${MAX_SEGMENTS}`);
  if (!(readCapacity > 0 && writeCapacity > 0)) throw invalidInput('migrate: a capacity must be a number above 0');
}

export async function migrate(client: Session, options: MigrateOptions = {}): Promise<MigrateResult> {
  checkOptions(options);
  const session = client.with({ engine: client.shared.engine });
  const lives: TableDescription[] = [];
  for (const table of session.shared.tables) {
    const live = await describe(session, table);
    if (!live)
      throw new KeyweaveError('TableNotFound', `There is no table "${table.name}". Run \`keyweave push\` first`);
    const [missing] = missingIndexes(table, live);
    if (missing && !options.dryRun)
      throw new KeyweaveError(
        'IndexNotReady',
        `Table "${table.name}" lacks the index ${missing.IndexName}. Run \`keyweave push\` first`,
      );
    checkLayout(table, await readLayout(session, table), options.rolling === true);
    lives.push(live);
  }
  const tables: TableMigration[] = [];
  for (const [position, table] of session.shared.tables.entries())
    tables.push(
      await migrateTable(session, table, lives[position] as TableDescription, { ...options, tidy: !options.rolling }),
    );
  return { ok: tables.every(({ problemCount }) => problemCount === 0), tables };
}

/** The attributes that only a retired entry wrote. */
function leftOver({ table, dependents, plan }: Entity, { kind, index }: RecordedEntry, tidy: boolean): string[] {
  // A copy of a date that no longer means expiry would still get the item deleted.
  const attributes =
    kind === 'ttl' ? [table.ttlAttribute] : tidy && /^[gl]si\d+$/.test(index ?? '') ? [`${index}pk`, `${index}sk`] : [];
  const used = [...dependents.flatMap(({ derivation }) => derivation.parts), ...Object.values(plan.members)];
  return attributes.filter((attribute) => !used.some((each) => each.attribute === attribute));
}

function scopeFor(entity: Entity, { entries }: Layout, { rolling, tidy }: PassOptions): Scope {
  const own = Object.values(entries).filter((entry) => entry.entity === entity.name);
  return {
    reshape: !rolling,
    rotate: tidy,
    unsealed: own.filter(({ kind, state }) => kind === 'encrypted' && state === 'pending').map(({ name }) => name),
    purge: rolling
      ? []
      : own.filter(({ state }) => state === 'retired').flatMap((entry) => leftOver(entity, entry, tidy)),
  };
}

function runFor(session: Session, table: Table, live: TableDescription, layout: Layout, options: PassOptions): Run {
  const mode = options.verify ? 'verify' : options.dryRun ? 'dryRun' : 'write';
  const provisioned = isProvisioned(live) ? live.ProvisionedThroughput : undefined;
  const {
    readCapacity = provisioned && provisioned.ReadCapacityUnits / 2,
    writeCapacity = provisioned && provisioned.WriteCapacityUnits / 2,
  } = options;
  return {
    session,
    table,
    mode,
    sweeps: options.tidy,
    rewriters: table.entities.map((entity) => new Rewriter(session, entity, scopeFor(entity, layout, options))),
    updates: new BatchUpdates(session, table),
    reads: new Pacer(session, readCapacity),
    writes: new Pacer(session, mode === 'write' ? writeCapacity : undefined),
  };
}

function jobOf(table: Table, { text }: LayoutRecord, { rolling = false, tidy }: PassOptions): string {
  const newestKey = table.entities.find(({ cipher }) => cipher)?.cipher?.keyring?.currentId;
  return createHash('sha256')
    .update(JSON.stringify([table.plan.fingerprint, text, rolling, tidy, newestKey]))
    .digest('base64url');
}

/** A writer may then have moved an item, with its retired attributes, to where the scan had already been. */
function wasMoving(table: Table, { entries }: Layout, entity: string): boolean {
  const steps = table.entities.find(({ name }) => name === entity)?.plan.upgrades ?? [];
  return steps.some(({ id, formerKey }) => formerKey && entries[id]?.state !== 'ready');
}

/** What the pass has shown. An entry that left the model or joined it meanwhile is not covered. */
function concluded(
  table: Table,
  start: LayoutRecord,
  now: LayoutRecord,
  pass: TablePass,
  { rolling, tidy }: PassOptions,
): Layout {
  const entries = { ...now.entries };
  for (const [id, entry] of Object.entries(now.entries)) {
    const before = start.entries[id];
    const { kind, state, entity, name } = entry;
    if (
      !isOwn(table, entry) ||
      pass.failed.has(entity) ||
      before?.since !== entry.since ||
      (before.state === 'retired') !== (state === 'retired')
    )
      continue;
    if (state === 'retired') {
      if ((tidy || (kind === 'ttl' && !rolling)) && !wasMoving(table, start, entity)) delete entries[id];
    } else if (rolling) {
      if (state === 'pending' && (kind === 'unique' || kind === 'field') && Object.hasOwn(table.plan.layout, id))
        entries[id] = { ...entry, state: 'guarded' };
    } else if (Object.hasOwn(table.plan.layout, id)) {
      entries[id] = {
        ...entry,
        state: kind === 'unique' && pass.duplicated.has(`${entity}.${name}`) ? 'guarded' : 'ready',
      };
    }
  }
  return { entries, rolling: now.rolling && !(tidy && now.revision === start.revision) };
}

/** Scans one table, and gives every item what the model says that it should have. */
export async function migrateTable(
  session: Session,
  table: Table,
  live: TableDescription,
  options: PassOptions,
): Promise<TableMigration> {
  const { rolling = false, segments = DEFAULT_SEGMENTS, onProgress } = options;
  const writes = !options.verify && !options.dryRun;
  const start = writes ? await declareLayout(session, table, rolling) : await readLayout(session, table);
  const run = runFor(session, table, live, writes ? start : declared(table, start, rolling), options);
  const checkpoint = writes ? new Checkpoint(session, table, jobOf(table, start, options)) : undefined;
  const saved = await checkpoint?.load();
  const report: TableMigration = {
    table: table.name,
    scanned: saved?.reduce((sum, { scanned }) => sum + scanned, 0) ?? 0,
    total: live.ItemCount || undefined,
    changed: 0,
    resumed: saved !== undefined,
    unrecognised: 0,
    capacity: { read: 0, write: 0 },
    problemCount: 0,
    problems: [],
  };
  const pass = new TablePass(
    run,
    report,
    saved ?? Array.from({ length: segments }, () => ({ scanned: 0 })),
    checkpoint,
    () => onProgress?.({ table: table.name, scanned: report.scanned, total: report.total, changed: report.changed }),
  );
  await pass.complete();
  if (saved || pass.hasSaved) await checkpoint?.save();
  if (writes) await changeLayout(session, table, (now) => concluded(table, start, now, pass, options));
  const capacity = { read: run.reads.spent, write: run.writes.spent };
  const mayHaveEscaped = ({ state, entity }: RecordedEntry): boolean =>
    state === 'retired' && wasMoving(table, start, entity);
  if (!writes || rolling || report.problemCount > 0 || !Object.values(start.entries).some(mayHaveEscaped))
    return { ...report, capacity };
  const second = await migrateTable(session, table, live, options);
  return {
    ...second,
    resumed: report.resumed,
    changed: report.changed + second.changed,
    capacity: { read: capacity.read + second.capacity.read, write: capacity.write + second.capacity.write },
  };
}
