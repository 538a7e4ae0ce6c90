import type { BillingMode, TableDescription, UpdateTableInput } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { send } from '../lib/api.ts';
import { capacityTargets, isOnDemand, targetIn } from '../lib/keys.ts';
import { membersOf, useValues } from '../lib/use-values.ts';
import { Form } from '../ui/form.tsx';
import { Segments } from '../ui/inputs.tsx';
import { Card } from '../ui/layout.tsx';
import { BILLING_MODES, throughput, type UnitsDraft, UnitsFields, unitsOf } from './capacity-fields.tsx';
import { ScalingCards } from './scaling-cards.tsx';

/** The units that were typed, by target. What was not touched follows the table, which may be scaling itself. */
type Typed = Record<string, UnitsDraft>;

function billingChange(table: TableDescription, billing: BillingMode, typed: Typed): UpdateTableInput {
  const onDemand = billing === 'PAY_PER_REQUEST';
  const switches = onDemand !== isOnDemand(table);
  // DynamoDB refuses an update that restates a throughput.
  const changeOf = (index: string): object => {
    const now = unitsOf(targetIn(table, index));
    const wanted = throughput(typed[`/${index}`] ?? now, onDemand, !switches);
    return switches || JSON.stringify(wanted) !== JSON.stringify(throughput(now, onDemand, true)) ? wanted : {};
  };
  const updates = (table.GlobalSecondaryIndexes ?? [])
    .map(({ IndexName }) => ({ Update: { IndexName, ...changeOf(IndexName) } }))
    .filter(({ Update }) => Object.keys(Update).length > 1);
  const changes = {
    ...(switches && { BillingMode: billing }),
    ...changeOf(''),
    ...(updates.length > 0 && { GlobalSecondaryIndexUpdates: updates }),
  };
  if (Object.keys(changes).length === 0) throw new Error('Nothing has changed');
  return { TableName: table.TableName, ...changes };
}

function BillingCard({ table }: { table: TableDescription }): VNode {
  const current: BillingMode = isOnDemand(table) ? 'PAY_PER_REQUEST' : 'PROVISIONED';
  const [{ billing, typed }, bind] = useValues({ billing: current as BillingMode, typed: {} as Typed });
  const targets = capacityTargets(table);
  return (
    <Card
      title="Billing"
      about="On demand pays for each request. Provisioned pays by the hour, and throttles above it."
    >
      <Form
        submit="Save billing"
        action={() => send('UpdateTable', billingChange(table, billing, typed))}
        done="Billing saved"
        onDone={() => bind('typed').onChange({})}
      >
        <Segments label="Billing" options={BILLING_MODES} {...bind('billing')} />
        {targets.map(([index, label]) => {
          const { value = unitsOf(targetIn(table, index)), onChange } = membersOf(bind('typed'))(`/${index}`);
          return (
            <fieldset key={index}>
              <legend>{label}</legend>
              <UnitsFields onDemand={billing === 'PAY_PER_REQUEST'} value={value} onChange={onChange} />
            </fieldset>
          );
        })}
      </Form>
    </Card>
  );
}

export function BillingTab({ table }: { table: TableDescription }): VNode {
  return (
    <div class="columns even">
      <BillingCard table={table} />
      <ScalingCards table={table} />
    </div>
  );
}
