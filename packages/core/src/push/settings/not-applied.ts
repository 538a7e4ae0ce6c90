import { KeyweaveError } from '../../errors.ts';
import type { TableOptions } from '../../model/options.ts';
import type { Setting } from './setting.ts';

/** A setting that `Engine` has no operation for. A model that asks for it is told so. */
export function notApplied(name: string, isWanted: (options: TableOptions) => boolean): Setting {
  return {
    name,
    steps({ options }) {
      if (isWanted(options)) throw new KeyweaveError('NotSupported', 'Keyweave cannot read or change it');
      return [];
    },
  };
}
