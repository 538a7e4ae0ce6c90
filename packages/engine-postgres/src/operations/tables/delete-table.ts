import { dropTable } from '../../changes/change-table.ts';
import { describe } from '../../tables/description.ts';
import type { Table } from '../../tables/table.ts';
import { usageOf, withUsage } from '../../tables/usage.ts';
import { tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import type { Handler } from '../operation.ts';

export const deleteTable: Handler<'DeleteTable'> = async (context, input) => {
  const { catalog } = context;
  const { name } = await catalog.require(tableNameOf(input.TableName));
  // Deleting the table is how a restore or an import is cancelled.
  return catalog.withTablesEvenIfFilling([name], async (tables) => {
    const table = tables[0] as Table;
    if (table.definition.DeletionProtectionEnabled) {
      throw invalid(
        'Resource cannot be deleted as it is currently protected against deletion. Disable deletion protection first.',
      );
    }
    if (table.definition.replication)
      throw invalid(`${name} is a global table. Remove its replicas with UpdateTable first.`);
    const usage = await usageOf(context, table);
    await dropTable(context, table);
    // DynamoDB leaves these out of a table that is going.
    const {
      KeySchema,
      AttributeDefinitions,
      GlobalSecondaryIndexes,
      LocalSecondaryIndexes,
      CreationDateTime,
      ...rest
    } = withUsage(describe(name, table.definition, context.clock, 'DELETING'), usage);
    return { TableDescription: rest };
  });
};
