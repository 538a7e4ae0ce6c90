import { addJob } from '../../storage/job-store.ts';
import { describe } from '../../tables/description.ts';
import { tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';

export const deleteTable: Handler<'DeleteTable'> = async ({ catalog, tableStore, background }, input) => {
  const { name } = await catalog.require(tableNameOf(input.TableName));
  return catalog.withTable(name, async (table) => {
    if (table.definition.DeletionProtectionEnabled) {
      throw invalid(
        'Resource cannot be deleted as it is currently protected against deletion. Disable deletion protection first.',
      );
    }
    const keyspaces = [table.id, ...table.indexes.map((index) => index.keyspace)];
    await tableStore.remove(
      table,
      keyspaces.map((keyspace) => addJob('purge', keyspace, name)),
    );
    catalog.forget(name);
    background.wake();
    return { TableDescription: describe(name, table.definition, 'DELETING') };
  });
};
