import { rotateDataKey, rotateMasterKeys } from '@keyweave/core/push/rotate-keys';
import type { Command } from 'commander';
import { addDataOptions, counted, type DataFlags, withStore } from '../data-command.ts';

export function define(command: Command): void {
  command.option('--table <name>', 'instead, give this table a new data key and encrypt its items again');
  addDataOptions(command).action(run);
}

async function run(flags: DataFlags): Promise<void> {
  await withStore(flags, false, async ({ store, target, signal }) => {
    console.error(`Rotating keys in ${target}`);
    if (flags.table !== undefined) {
      await rotateDataKey(store, flags.table, signal);
      return console.log(flags.json ? JSON.stringify({ table: flags.table }) : `"${flags.table}" has a new data key`);
    }
    const result = await rotateMasterKeys(store, signal);
    const summary = [
      `Wrapped ${counted(result.DataKeyCount, 'data key')} anew. The master keys in use:`,
      ...result.MasterKeyArns,
    ];
    console.log(flags.json ? JSON.stringify(result) : summary.join('\n'));
  });
}
