import { expiryAttribute } from '../../model/table-settings.ts';
import type { Setting, Step } from './setting.ts';

export const ttl: Setting = {
  name: 'TTL',
  async steps({ session, table }) {
    const wanted = expiryAttribute(table.plan.model);
    if (wanted === undefined) return [];
    const TableName = table.name;
    const { TimeToLiveStatus, AttributeName } = (await session.send('DescribeTimeToLive', { TableName }))
      .TimeToLiveDescription;
    const current = TimeToLiveStatus.startsWith('ENABL') ? AttributeName : undefined;
    if (current === wanted) return [];
    const step = (Enabled: boolean, attribute: string): Step => ({
      summary: `switch TTL ${Enabled ? 'on' : 'off'} for ${attribute}`,
      destroys: Enabled ? undefined : `expiry by ${attribute}`,
      apply: () =>
        session.send('UpdateTimeToLive', { TableName, TimeToLiveSpecification: { Enabled, AttributeName: attribute } }),
    });
    return [...(current === undefined ? [] : [step(false, current)]), step(true, wanted)];
  },
};
