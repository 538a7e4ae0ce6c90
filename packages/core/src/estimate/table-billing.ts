import type { Bounds, Demand } from '../capacity/cost.ts';
import type { Table } from '../client/table.ts';
import { type AutoScaling, isProvisioned, recoveryDays, type TableSettings } from '../model/table-settings.ts';

function boundsOf(billing: TableSettings['billing']): Record<'read' | 'write', Bounds> {
  const provisioned = (units: number | AutoScaling): Bounds =>
    typeof units === 'number' ? { min: units, max: units } : units;
  if (isProvisioned(billing)) return { read: provisioned(billing.read), write: provisioned(billing.write) };
  const { maxRead = Infinity, maxWrite = Infinity } = typeof billing === 'object' ? billing : {};
  return { read: { min: 0, max: maxRead }, write: { min: 0, max: maxWrite } };
}

/** What the model's settings mean for the bill. Auto scaled capacity is taken to follow the demand, within its bounds. */
export function declaredBilling(
  { plan: { model } }: Table,
  home: string | undefined,
): Required<Pick<Demand, 'regions' | 'recovery' | 'declared'>> {
  const { billing, tableClass, replicas = [] } = model.options;
  return {
    regions: replicas.filter((region) => region !== home).length + 1,
    recovery: recoveryDays(model.options) > 0,
    declared: {
      billing: isProvisioned(billing) ? 'provisioned' : 'on-demand',
      tableClass: tableClass === 'infrequent-access' ? 'infrequentAccess' : 'standard',
      bounds: boundsOf(billing),
    },
  };
}
