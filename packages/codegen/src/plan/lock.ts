import { createHash } from 'node:crypto';
import { type PatternIr, templateIdentity, templateSource, templatesOf } from '../model/ir.ts';
import { modelError } from '../problem.ts';
import { remembered } from '../remembered.ts';
import type { LockedShape } from './locked-shape.ts';

export const LOCK_FORMAT = 1;

export interface LockedKey {
  readonly pk: string;
  readonly sk?: string | undefined;
  readonly shards?: number | undefined;
  /** Changes whenever the stored keys would. */
  readonly signature: string;
}

export interface LockedPattern extends LockedKey {
  readonly index: string;
  /** Counts the times that it came back after being retired, when items written meanwhile lack its keys. */
  readonly generation?: number | undefined;
}

/** A pattern that the model no longer has. Old items still carry its keys, so its place stays reserved. */
export interface RetiredPattern extends LockedPattern {
  readonly entity: string;
  readonly name: string;
}

export interface LockedEntity extends LockedShape {
  readonly key: LockedKey;
  readonly patterns: Readonly<Record<string, LockedPattern>>;
}

export interface LockedTable {
  /** Its key attributes and their types. */
  readonly key: string;
  /** Its local indexes, with their sort keys. */
  readonly local?: readonly string[] | undefined;
  /** The model no longer has it. */
  readonly absent?: true;
  /** The indexes that the compiler made, with the attributes that each projects. */
  readonly indexes: Readonly<Record<string, { readonly local: boolean; readonly project: 'all' | readonly string[] }>>;
  readonly entities: Readonly<Record<string, LockedEntity>>;
  readonly retired: readonly RetiredPattern[];
}

/** keyweave.lock.json: where each access pattern is stored, and what stored items hold. */
export interface Lock {
  readonly format: number;
  readonly tables: Readonly<Record<string, LockedTable>>;
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);
}

export const lockedKey = remembered(describeKey);

function describeKey(pattern: PatternIr): LockedKey {
  const { partition, sort, shards, local, declaredIndex, when, projection } = pattern;
  const stored = [
    // A field that is renamed and stored as before makes the same keys.
    templatesOf(pattern).map((template) =>
      templateIdentity({
        ...template,
        fields: template.fields.map((each) => ({ ...each, field: { ...each.field, name: each.field.attribute } })),
      }),
    ),
    shards,
    local,
    declaredIndex,
    Object.entries(when).sort(),
    declaredIndex ? null : projection?.attributes,
  ];
  return {
    pk: partition.map(templateSource).join(', '),
    sk: sort.map(templateSource).join(', ') || undefined,
    shards,
    signature: digest(stored),
  };
}

export function parseLock(text: string, file: string): Lock {
  const remedy = 'Restore it from version control: it records where stored items have their index keys.';
  let lock: Lock;
  try {
    lock = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw modelError(
      `${file} is not JSON${/^[<=>]{7}/m.test(text) ? ', as it holds a merge conflict' : ''}. ${remedy}`,
      error,
    );
  }
  if (lock?.format > LOCK_FORMAT)
    throw modelError(`${file} was written by a newer Keyweave (format ${lock.format}). Upgrade Keyweave.`);
  const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null;
  const isPattern = (pattern: LockedPattern): boolean =>
    [pattern?.index, pattern?.pk, pattern?.signature].every((part) => typeof part === 'string');
  const isEntity = (entity: LockedEntity): boolean =>
    isObject(entity?.key) &&
    isObject(entity.marker) &&
    isObject(entity.fields) &&
    Object.values(entity.fields).every((field) => !!field?.type) &&
    isObject(entity.patterns) &&
    Object.values(entity.patterns).every(isPattern);
  const isTable = (table: LockedTable): boolean =>
    isObject(table?.indexes) &&
    isObject(table.entities) &&
    Object.values(table.entities).every(isEntity) &&
    Array.isArray(table.retired) &&
    table.retired.every(isPattern);
  if (lock?.format !== LOCK_FORMAT || !isObject(lock.tables) || !Object.values(lock.tables).every(isTable))
    throw modelError(`${file} is damaged. ${remedy}`);
  return lock;
}

/** Frees the places of retired patterns. `push` refuses to reuse one until `migrate` has removed the old keys. */
export function withoutRetired(lock: Lock): Lock {
  const tables = Object.entries(lock.tables).map(([name, table]): [string, LockedTable] => {
    const used = Object.values(table.entities).flatMap(({ patterns }) => Object.values(patterns));
    const indexes = Object.entries(table.indexes).filter(
      ([index, { local }]) => local || used.some((pattern) => pattern.index === index),
    );
    return [name, { ...table, indexes: Object.fromEntries(indexes), retired: [] }];
  });
  return { ...lock, tables: Object.fromEntries(tables) };
}

export function lockText(lock: Lock): string {
  return `${JSON.stringify(lock, undefined, 2)}\n`;
}
