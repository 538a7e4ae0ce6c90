// Members that the operations on backups, imports and exports share.
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { Context } from '../../context.ts';
import type { Copy } from '../../recovery/copy.ts';
import type { CopyKind } from '../../storage/copy-store.ts';
import { isFilling } from '../../tables/definition.ts';
import type { Table } from '../../tables/table.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid, malformed } from '../../validation/invalid.ts';

const NOUNS = { backup: 'Backup', import: 'Import', export: 'Export' };

/** Whether the member is present. */
export function checkTime(seconds: number | undefined, path: string): seconds is number {
  if (seconds != null && !Number.isFinite(seconds)) throw malformed(`Expected epoch seconds at '${path}'`);
  return seconds != null;
}

export function checkArn(kind: CopyKind, arn: string, path: string): void {
  const check = new Constraints();
  if (check.required(arn, path, 'string')) check.length(arn, arn.length, path, 37, 1024);
  check.finish();
  if (!new RegExp(`^arn:[\\w-]+:dynamodb:[\\w-]*:\\d*:table/[\\w.-]+/${kind}/[\\w-]+$`).test(arn))
    throw invalid(`Invalid ${kind} ARN at '${path}'`);
}

export async function copyAt({ copyStore }: Context, kind: keyof typeof NOUNS, arn: string): Promise<Copy> {
  checkArn(kind, arn, `${kind}Arn`);
  const copy = await copyStore.byArn(kind, arn);
  if (copy) return copy;
  throw new ServiceError(`${NOUNS[kind]}NotFoundException`, `${NOUNS[kind]} not found: ${arn}`);
}

export async function findSource({ catalog }: Context, nameOrArn: string, path: string): Promise<Table> {
  const name = tableNameOf(nameOrArn, path);
  const table = await catalog.find(name);
  if (table) return table;
  throw new ServiceError('TableNotFoundException', `Table not found: ${name}`);
}

/** Like `catalog.withTable`, with the errors that these operations give for a table that is missing or not yet whole. */
export async function withSource<Result>(
  context: Context,
  nameOrArn: string,
  path: string,
  work: (table: Table) => Promise<Result>,
): Promise<Result> {
  const { name, definition } = await findSource(context, nameOrArn, path);
  if (isFilling(definition)) throw new ServiceError('TableInUseException', `Table is being created: ${name}`);
  return context.catalog.withTable(name, work);
}
