import { createHash } from 'node:crypto';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { ParameterizedStatement } from '@keyweave/core/engine/statement-operations';
import { invalid } from '../../validation/invalid.ts';

/** Where a select goes on: in which of its ranges, and after which key. */
export interface Resumption {
  range: number;
  after?: Item;
}

/** The token is not signed. Whatever it says, the read stays within the statement's own ranges and filter. */
export function writeToken(request: ParameterizedStatement, { range, after }: Resumption): string {
  return Buffer.from(JSON.stringify([fingerprint(request), range, after])).toString('base64');
}

export function readToken(request: ParameterizedStatement, token: string): Resumption {
  const [madeFor, range, after] = decode(token);
  if (!Number.isInteger(range) || (range as number) < 0) throw invalid('Invalid NextToken');
  if (madeFor !== fingerprint(request)) throw invalid('NextToken does not match request');
  return { range: range as number, after: (after ?? undefined) as Item | undefined };
}

function decode(token: string): unknown[] {
  try {
    return [...JSON.parse(Buffer.from(token, 'base64').toString())];
  } catch {
    throw invalid('Invalid NextToken');
  }
}

function fingerprint({ Statement, Parameters }: ParameterizedStatement): string {
  return createHash('sha256')
    .update(JSON.stringify([Statement, Parameters]))
    .digest('base64')
    .slice(0, 16);
}
