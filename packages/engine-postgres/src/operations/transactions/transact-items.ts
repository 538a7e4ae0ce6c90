// What TransactGetItems and TransactWriteItems share.
import { type CancellationReason, isServiceError } from '@keyweave/core/engine/service-error';
import type { Context } from '../../context.ts';
import { cancellation, MAX_TRANSACTION_ACTIONS } from '../../items/transaction.ts';
import type { Table } from '../../tables/table.ts';
import type { Constraints } from '../../validation/constraints.ts';

/** An action that has been read from the request, and awaits its table. */
export interface Unplanned<Planned> {
  readonly tableName: string;
  /** Whether its key attributes are those of the table, rightly typed. */
  fits(table: Table): boolean;
  plan(table: Table): Planned;
}

export function checkActionCount(check: Constraints, actions: readonly unknown[]): void {
  if (!check.required(actions, 'transactItems', 'list')) return;
  const shown = actions.length === 0 ? '[]' : `[${actions.length} actions]`;
  check.length(shown, actions.length, 'transactItems', 1, MAX_TRANSACTION_ACTIONS);
}

/** The first key that does not fit its table cancels the transaction. Any other fault makes the request invalid. */
export function withPlans<Planned, Result>(
  { catalog, reader }: Context,
  actions: readonly Unplanned<Planned>[],
  work: (planned: Planned[]) => Promise<Result>,
): Promise<Result> {
  return catalog.withTables(
    actions.map((action) => action.tableName),
    async (tables) => {
      const planned: Planned[] = [];
      const reasons = actions.map((action, position): CancellationReason => {
        if (planned.length < position) return { Code: 'None' };
        const table = tables[position] as Table;
        try {
          planned.push(action.plan(table));
          return { Code: 'None' };
        } catch (error) {
          if (!isServiceError(error, 'ValidationException') || action.fits(table)) throw error;
          return { Code: 'ValidationError', Message: error.message };
        }
      });
      if (planned.length === actions.length) return work(planned);
      // Reading nothing still checks that the definitions are current.
      await reader.rows(tables, []);
      throw cancellation(reasons);
    },
  );
}
