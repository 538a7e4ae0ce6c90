import { changeTable } from '../changes/change-table.ts';
import type { Context } from '../context.ts';
import type { Handler, OperationGroup } from '../operations/operation.ts';
import type { KeyRecord } from '../storage/key-store.ts';
import { tableNameOf } from '../validation/constraints.ts';
import { invalid } from '../validation/invalid.ts';
import { converting, encryptionBy } from './table-encryption.ts';

const MOST_TABLES = 2 ** 31 - 1;

const rotateMasterKeys: Handler<'RotateMasterKeys'> = async (context) => {
  const records = await context.vault.rewrapAll();
  const byId = new Map(records.map((record) => [record.id, record]));
  for (const name of await context.tableStore.names('', MOST_TABLES)) await relabel(context, name, byId);
  return { DataKeyCount: records.length, MasterKeyArns: [...new Set(records.map((record) => record.master))] };
};

/** Makes DescribeTable name the new master key. */
async function relabel(
  context: Context,
  name: string,
  records: ReadonlyMap<number | undefined, KeyRecord>,
): Promise<void> {
  if ((await context.catalog.find(name))?.definition.encryption === undefined) return;
  await context.catalog.withTablesEvenIfFilling([name], async (tables) => {
    for (const table of tables) {
      const { definition } = table;
      const record = records.get(definition.encryption?.dataKey);
      if (record)
        await changeTable(context, table, {
          ...definition,
          encryption: { ...definition.encryption, ...encryptionBy(record) },
        });
    }
  });
}

const rotateDataKey: Handler<'RotateDataKey'> = async (context, input) => {
  const { name } = await context.catalog.require(tableNameOf(input.TableName));
  return context.catalog.withTable(name, async (table) => {
    const { definition } = table;
    const { encryption: current } = definition;
    if (current?.dataKey === undefined) throw invalid(`${name} is not encrypted`);
    await context.vault.load(current.dataKey);
    const encryption = converting(encryptionBy(await context.vault.create(current.requested)), current);
    await changeTable(context, table, { ...definition, encryption });
    return {};
  });
};

export const keyOperations: OperationGroup = {
  RotateMasterKeys: { writes: true, run: rotateMasterKeys },
  RotateDataKey: { writes: true, run: rotateDataKey },
};
