import type { Demand } from '../capacity/cost.ts';
import type { Table } from '../client/table.ts';
import { isProvisioned, recoveryDays } from '../model/table-settings.ts';

/** What the model's settings mean for the bill. Auto scaled capacity is taken to follow the demand. */
export function declaredBilling(
  { plan: { model } }: Table,
  home: string | undefined,
): Required<Pick<Demand, 'regions' | 'recovery' | 'declared'>> {
  const { billing, tableClass, replicas = [] } = model.options;
  const fixed = (units: unknown): number | undefined => (typeof units === 'number' ? units : undefined);
  return {
    regions: replicas.filter((region) => region !== home).length + 1,
    recovery: recoveryDays(model.options) > 0,
    declared: {
      billing: isProvisioned(billing) ? 'provisioned' : 'on-demand',
      tableClass: tableClass === 'infrequent-access' ? 'infrequentAccess' : 'standard',
      capacity: isProvisioned(billing) ? { read: fixed(billing.read), write: fixed(billing.write) } : undefined,
    },
  };
}
