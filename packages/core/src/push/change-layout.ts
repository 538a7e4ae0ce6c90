import type { Entity } from '../client/entity.ts';
import { Expression } from '../client/expression.ts';
import type { LayoutEntry } from '../client/plan.ts';
import { noteReadiness } from '../client/readiness.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { isServiceError } from '../engine/service-error.ts';
import { KeyweaveError } from '../errors.ts';
import {
  LAYOUT_ATTRIBUTE,
  LAYOUT_FORMAT,
  type Layout,
  type LayoutRecord,
  layoutKey,
  type RecordedEntry,
  readLayout,
} from './layout-record.ts';

function canonical({ entries, rolling }: Layout): Layout {
  return { rolling, entries: Object.fromEntries(Object.entries(entries).sort(([a], [b]) => (a < b ? -1 : 1))) };
}

/** Changes the record, again if someone else changed it first. */
export async function changeLayout(
  session: Session,
  table: Table,
  change: (before: LayoutRecord) => Layout,
): Promise<LayoutRecord> {
  for (;;) {
    const before = await readLayout(session, table);
    const layout = canonical(change(before));
    let after = before;
    if (JSON.stringify(layout) !== JSON.stringify(canonical(before))) {
      const revision = before.revision + 1;
      after = { ...layout, revision, text: JSON.stringify({ format: LAYOUT_FORMAT, revision, ...layout }) };
      if (!(await replace(session, table, before.text, after.text as string))) continue;
    }
    noteReadiness(table, after);
    return after;
  }
}

async function replace(session: Session, table: Table, before: string | undefined, after: string): Promise<boolean> {
  const expression = new Expression();
  const request = {
    TableName: table.name,
    Item: { ...layoutKey(table), [LAYOUT_ATTRIBUTE]: { S: after } },
    ConditionExpression: expression.equals(LAYOUT_ATTRIBUTE, before === undefined ? undefined : { S: before }),
    ExpressionAttributeNames: {},
  };
  try {
    await session.sendRaw('PutItem', expression.attachTo(request), true);
    return true;
  } catch (error) {
    if (isServiceError(error, 'ConditionalCheckFailedException')) return false;
    throw session.failure(error);
  }
}

/** Whether an entry is about one of this model's entities. Another model's are left alone. */
export function isOwn(table: Table, entry: LayoutEntry): boolean {
  return table.entities.some(({ name }) => name === entry.entity);
}

/** The record with this model's entries in it. */
export function declared(table: Table, before: LayoutRecord, rolling: boolean): Layout {
  const { layout } = table.plan;
  const entries: Record<string, RecordedEntry> = { ...before.entries };
  for (const [id, entry] of Object.entries(entries)) {
    // This model's writes do not keep up what it lacks. During a rolling deploy, the closing migration sees to that.
    if (!rolling && isOwn(table, entry) && !Object.hasOwn(layout, id)) entries[id] = { ...entry, state: 'retired' };
  }
  for (const [id, entry] of Object.entries(layout)) {
    const known = entries[id];
    entries[id] =
      known && known.state !== 'retired'
        ? { ...entry, state: known.state, since: known.since }
        : { ...entry, state: entry.kind === 'key' ? 'ready' : 'pending', since: before.revision + 1 };
  }
  return { entries, rolling: before.rolling || rolling };
}

function patternConflict(table: Table, wanted: LayoutEntry, recorded: RecordedEntry): string | undefined {
  const isSame = wanted.signature === recorded.signature;
  // The model itself says where such a pattern goes, so no lock file is at fault.
  const isDeclared = Object.hasOwn(table.plan.model.options.indexes ?? {}, wanted.index as string);
  if (isDeclared || isSame === (wanted.index === recorded.index)) return undefined;
  const advice = 'Restore keyweave.lock.json, and generate again';
  if (!isSame && recorded.state === 'retired')
    return `items still have the keys of the retired ${recorded.entity}.${recorded.name} in ${recorded.index}. Run \`keyweave migrate\` with the previous model, to remove them`;
  if (!isSame)
    return `${wanted.entity}.${wanted.name} would overwrite the keys of ${recorded.entity}.${recorded.name} in ${recorded.index}. ${advice}`;
  return wanted.name === recorded.name
    ? `${wanted.entity}.${wanted.name} is stored in ${recorded.index}, not ${wanted.index}. ${advice}`
    : undefined;
}

function conflictWith(
  table: Table,
  record: LayoutRecord,
  recordedId: string,
  recorded: RecordedEntry,
): string | undefined {
  const { layout } = table.plan;
  if (!isOwn(table, recorded) || Object.hasOwn(layout, recordedId)) return undefined;
  if (recorded.kind === 'upgrade')
    return `${recorded.entity} items have been through ${recorded.name}, which this model lacks`;
  for (const [id, wanted] of Object.entries(layout)) {
    if (wanted.entity !== recorded.entity || wanted.kind !== recorded.kind || Object.hasOwn(record.entries, id))
      continue;
    if (wanted.kind === 'key' && !wanted.replaces?.includes(recorded.signature))
      return `${wanted.entity} items are stored under another primary key, and would not be found. Add an upgrade with the old \`key\``;
    const cause = wanted.kind === 'pattern' && patternConflict(table, wanted, recorded);
    if (cause) return cause;
  }
  return undefined;
}

/** Why a release that lacks an entry could not run beside one that has it. */
function rollingConflict(table: Table, { entries }: LayoutRecord, id: string, wanted: LayoutEntry): string | undefined {
  const { entity, kind, name } = wanted;
  const recorded = Object.values(entries).filter((each) => each.entity === entity && each.state !== 'retired');
  const isNewEntity =
    recorded.length === 0 &&
    Object.values(table.plan.layout).some((each) => each.entity === entity && each.kind === 'key');
  if (isNewEntity || (entries[id] && entries[id].state !== 'retired')) return undefined;
  const stop = 'Stop it before this release starts, and run `keyweave migrate` to end any rolling deploy';
  if (kind === 'upgrade') return `an older release could not use ${entity} items after ${name}. ${stop}`;
  if (kind === 'encrypted') return `an older release could not read ${entity}.${name} once it is encrypted. ${stop}`;
  const { options, plan } = table.entities.find((each) => each.name === entity) as Entity;
  if (kind === 'field' && !options.derived?.[name] && !plan.members[name]?.fallback)
    return `an older release would write ${entity} items without ${name}, whose default is generated. ${stop}`;
  return kind === 'pattern' && recorded.some((each) => each.kind === kind && each.name === name)
    ? `the keys of ${entity}.${name} changed, so an older release would miss what this one writes. Add the pattern under a new name, and retire the old one in a later release`
    : undefined;
}

/** Throws if the model would hide or overwrite what the table holds, or with `rolling`, break an older release. */
export function checkLayout(table: Table, record: LayoutRecord, rolling: boolean): void {
  const causes = [
    ...Object.entries(record.entries).map(([id, entry]) => conflictWith(table, record, id, entry)),
    ...Object.entries(rolling ? table.plan.layout : {}).map(([id, entry]) => rollingConflict(table, record, id, entry)),
  ];
  const cause = causes.find(Boolean);
  if (cause) throw new KeyweaveError('LayoutConflict', `In table "${table.name}", ${cause}. Nothing was changed`);
}

/** Records the model's entries. `rolling` is undefined to go by what the table has recorded. */
export function declareLayout(session: Session, table: Table, rolling: boolean | undefined): Promise<LayoutRecord> {
  return changeLayout(session, table, (before) => {
    checkLayout(table, before, rolling ?? before.rolling);
    return declared(table, before, rolling ?? before.rolling);
  });
}

/** What a pass over the items has yet to do, by name. While an older release writes, only some of it can be done. */
export function outstanding(table: Table, { entries }: Layout, rolling = false): string[] {
  const isDue = ({ kind, state }: RecordedEntry): boolean =>
    rolling
      ? state === 'pending' && (kind === 'unique' || kind === 'field')
      : state === 'pending' || state === 'guarded' || (state === 'retired' && kind === 'ttl');
  return Object.values(entries)
    .filter((entry) => isOwn(table, entry) && isDue(entry))
    .map(({ entity, kind, name }) => (kind === 'upgrade' ? `${entity} ${name}` : `${entity}.${name}`));
}
