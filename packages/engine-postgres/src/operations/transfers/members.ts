// What imports and exports share: buckets, tokens and lists.
import { hash } from 'node:crypto';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { Context } from '../../context.ts';
import type { Copy } from '../../recovery/copy.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { checkArn } from '../backups/members.ts';

type Kind = 'import' | 'export';

const BUCKET = /^[a-zA-Z0-9][\w.-]*[a-zA-Z0-9]$/;
const TOKEN = /^[^$\0]+$/;
const TOKEN_LIFE = 8 * 3600 * 1000;
const MAX_LISTED = 25;

export function checkText(
  check: Constraints,
  text: string | undefined,
  path: string,
  most: number,
  pattern?: RegExp,
): void {
  if (!check.optional(text, path, 'string')) return;
  check.length(text, text.length, path, 0, most);
  if (pattern?.test(text) === false)
    check.violate(`Value '${text.slice(0, most)}'`, path, `satisfy regular expression pattern: ${pattern.source}`);
}

/** `base` starts the members' paths. */
export function checkBucket(check: Constraints, name: string, owner: string | undefined, base = ''): void {
  check.required(name, `${base}s3Bucket`, 'string');
  checkText(check, name, `${base}s3Bucket`, 255, BUCKET);
  checkText(check, owner, `${base}s3BucketOwner`, 12, /^\d{12}$/);
}

export function checkToken(check: Constraints, token: string | undefined): void {
  checkText(check, token, 'clientToken', 256, TOKEN);
}

/** `start` is given a hash of the request to store. A token that has been used gives its first job, and starts none. */
export async function onceForToken(
  { copyStore, clock }: Context,
  kind: Kind,
  request: { ClientToken?: string | undefined },
  start: (requestHash: string) => Promise<Copy>,
): Promise<Copy> {
  const requestHash = hash('sha256', JSON.stringify(request));
  const { ClientToken: token } = request;
  if (token == null) return start(requestHash);
  const earlier = async (): Promise<Copy | undefined> => {
    const copy = await copyStore.byToken(kind, token);
    if (copy === undefined) return undefined;
    if ((copy.state.endedAt ?? Infinity) + TOKEN_LIFE < clock.now()) return void (await copyStore.forgetToken(copy.id));
    if (copy.state.requestHash === requestHash) return copy;
    const name = kind === 'import' ? 'ImportConflictException' : 'ExportConflictException';
    throw new ServiceError(name, `This ClientToken was used for another ${kind}: ${copy.arn}`);
  };
  // Of two requests that race with one token, the second fails to start, and then finds the first.
  return (
    (await earlier()) ?? start(requestHash).catch(async (error: unknown) => (await earlier()) ?? Promise.reject(error))
  );
}

export async function listTransfers(
  { copyStore }: Context,
  kind: Kind,
  { TableArn, NextToken }: { TableArn?: string; NextToken?: string },
  size: number | undefined,
  sizePath: string,
): Promise<{ copies: Copy[]; NextToken: string | undefined }> {
  const check = new Constraints();
  check.between(size, sizePath, 1, MAX_LISTED);
  const afterArn = check.optional(NextToken, 'nextToken', 'string')
    ? Buffer.from(NextToken, 'hex').toString()
    : undefined;
  check.finish();
  if (afterArn === '') throw invalid('Invalid NextToken');
  if (afterArn !== undefined) checkArn(kind, afterArn, 'nextToken');
  const tableName = TableArn == null ? undefined : tableNameOf(TableArn, 'tableArn');
  const limit = size ?? MAX_LISTED;
  const found = await copyStore.list({ kind, tableName, afterArn, limit: limit + 1 });
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { copies: found.slice(0, limit), NextToken: last && Buffer.from(last.arn).toString('hex') };
}

export function timesOf({ createdAt, state: { stages, endedAt } }: Copy): {
  StartTime: number;
  EndTime: number | undefined;
} {
  return { StartTime: createdAt / 1000, EndTime: stages.length === 0 ? (endedAt as number) / 1000 : undefined };
}

/** A request as it is to be stored, since a null member is an absent one. */
export function withoutNulls<Request>(request: Request): Request {
  return JSON.parse(JSON.stringify(request, (_, value) => value ?? undefined));
}
