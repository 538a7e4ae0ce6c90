import { recoveryDays } from '../../model/table-settings.ts';
import { liveRecoveryDays, setRecoveryDays } from '../live-recovery.ts';
import type { Setting } from './setting.ts';

export const backups: Setting = {
  name: 'point-in-time recovery',
  async steps({ session, table, options }) {
    if (options.backups === undefined) return [];
    const TableName = table.name;
    const [wanted, current] = [recoveryDays(options), await liveRecoveryDays(session, TableName)];
    if (wanted === current) return [];
    const days = `${wanted} day${wanted === 1 ? '' : 's'}`;
    const lost = wanted > 0 ? `the history older than ${days}` : 'the history that the table can be restored from';
    return [
      {
        summary: wanted > 0 ? `keep ${days} for point-in-time recovery` : 'switch point-in-time recovery off',
        destroys: wanted < current ? lost : undefined,
        apply: () => setRecoveryDays(session, TableName, wanted),
      },
    ];
  },
};
