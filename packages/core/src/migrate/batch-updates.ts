import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import { type AttributeValue, getOwn } from '../engine/attribute-value.ts';
import type { BatchStatement } from '../engine/statement-operations.ts';
import { type ErrorCode, KeyweaveError } from '../errors.ts';
import type { Rewrite, Rewriter } from './rewriter.ts';

export const UPDATES_PER_BATCH = 25;
/** An emulator may lack PartiQL, and a policy may not allow it. */
const LASTING: readonly ErrorCode[] = ['NotSupported', 'AccessDenied'];
const PASSING: readonly ErrorCode[] = ['Throttled', 'Contention', 'InvalidInput'];

interface Update {
  readonly rewriter: Rewriter;
  readonly rewrite: Rewrite;
}

function quoted(name: string): string {
  return `"${name.includes('"') ? name.replaceAll('"', '""') : name}"`;
}

function isScalar({ S, N, B, BOOL }: AttributeValue): boolean {
  return (S ?? N ?? B ?? BOOL) !== undefined;
}

/**
 * Sends conditional updates many at a time, as PartiQL statements. BatchWriteItem has no conditions, and a transaction
 * would cost double and get in the way of other writers.
 */
export class BatchUpdates {
  #isRefused = false;

  constructor(
    readonly session: Session,
    readonly table: Table,
  ) {}

  /** Gives nothing where a condition would compare documents or nulls, which is left to UpdateItem's plainer rules. */
  #statement({ rewrite, rewriter }: Update): BatchStatement | undefined {
    const { stored, wanted, changed } = rewrite;
    const Parameters: AttributeValue[] = [];
    let Statement = `UPDATE ${quoted(this.table.name)}`;
    for (const attribute of changed) {
      const value = getOwn(wanted, attribute);
      Statement += value ? ` SET ${quoted(attribute)} = ?` : ` REMOVE ${quoted(attribute)}`;
      if (value) Parameters.push(value);
    }
    const terms: string[] = [];
    for (const attribute of new Set([...this.table.keyAttributes, ...rewriter.guards(rewrite)])) {
      const value = getOwn(stored, attribute);
      if (value && !isScalar(value)) return undefined;
      terms.push(`${quoted(attribute)} ${value ? '= ?' : 'IS MISSING'}`);
      if (value) Parameters.push(value);
    }
    return { Statement: `${Statement} WHERE ${terms.join(' AND ')}`, Parameters };
  }

  /** Gives those that are known to have been applied. The rest must be tried alone, which shows what is wrong. */
  async send<Each extends Update>(updates: readonly Each[]): Promise<Each[]> {
    const statements = this.#isRefused ? [] : updates.map((update) => this.#statement(update));
    const sent = updates.filter((_, position) => statements[position]);
    if (sent.length === 0) return [];
    const Statements = statements.filter((statement) => statement !== undefined);
    try {
      const { Responses } = await this.session.send('BatchExecuteStatement', { Statements });
      this.#isRefused ||= Responses.some((response) => response.Error?.Code === 'AccessDenied');
      return sent.filter((_, position) => Responses[position] && !Responses[position].Error);
    } catch (error) {
      if (!(error instanceof KeyweaveError && [...LASTING, ...PASSING].includes(error.code))) throw error;
      this.#isRefused ||= LASTING.includes(error.code);
      return [];
    }
  }
}
