import type { EntityIr } from '../model/ir.ts';
import { upgradeId } from '../plan/layout-entries.ts';
import type { PlannedTable } from '../plan/plan-table.ts';
import type { CodecWriter } from '../schema/codec-text.ts';
import { patternText } from './key-text.ts';
import { block, dataText, literal } from './source-text.ts';

/** The `upgrades` member of an entity's plan, if it has any. */
export function upgradesText(codecs: CodecWriter, table: PlannedTable, entity: EntityIr): string[] {
  const steps = entity.upgrades.map(({ from, changes, drops, formerKey, unreachable }, position) => {
    const [members] = codecs.shape(from, `${entity.name}_old${position + 1}`);
    const lines = [
      `id: ${literal(upgradeId(entity, position))},`,
      `from${(members as string).slice('members'.length)}`,
      `changes: ${dataText(changes)},`,
      `drops: ${dataText(drops)},`,
      ...(formerKey ? [`formerKey: ${patternText(codecs, table, formerKey)},`] : []),
      ...(unreachable ? ['unreachable: true,'] : []),
    ];
    return `${block('', lines)},`;
  });
  return steps.length > 0 ? [`${block('upgrades:', steps, '[]')},`] : [];
}
