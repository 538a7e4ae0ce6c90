import type { Session } from '../../client/session.ts';
import type { Table } from '../../client/table.ts';
import type { TableDescription, UpdateTableInput } from '../../engine/table-operations.ts';
import type { TableOptions } from '../../model/options.ts';

/** A table as the model wants it and as it is. */
export interface Comparison {
  readonly session: Session;
  readonly table: Table;
  readonly options: TableOptions;
  readonly live: TableDescription;
}

/** One request that brings the live table closer to the model. */
export interface Step {
  /** Completes "In table shop, …", as in `add the index gsi1`. It tells this step from every other. */
  readonly summary: string;
  /** What is lost by it. Such a step is taken only with consent. */
  readonly destroys?: string | undefined;
  apply(): Promise<unknown>;
}

/** One thing about a table that `diff` compares and `push` applies. */
export interface Setting {
  readonly name: string;
  /** None if the table matches. `push` applies the first, waits for the table, and asks again. */
  steps(comparison: Comparison): Step[] | Promise<Step[]>;
}

export function updateStep(
  { session, table }: Comparison,
  summary: string,
  update: Omit<UpdateTableInput, 'TableName'>,
  destroys?: string,
): Step {
  return { summary, destroys, apply: () => session.send('UpdateTable', { TableName: table.name, ...update }) };
}
