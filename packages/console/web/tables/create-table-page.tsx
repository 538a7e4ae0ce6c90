import type { BillingMode, CreateTableInput, TableClass } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useLocation } from 'wouter-preact';
import { send } from '../lib/api.ts';
import { tablePath } from '../lib/paths.ts';
import { useOverview } from '../lib/queries.ts';
import { useValues } from '../lib/use-values.ts';
import { Form } from '../ui/form.tsx';
import { Checkbox, Input, Segments, Select } from '../ui/inputs.tsx';
import { Card, Page } from '../ui/layout.tsx';
import {
  BILLING_MODES,
  policies,
  ScalingFields,
  scalingOf,
  TABLE_CLASSES,
  throughput,
  UnitsFields,
  unitsOf,
} from './capacity-fields.tsx';
import { EncryptionFields, encryption } from './encryption-fields.tsx';
import { definitions, KeyField, keySchema, NO_KEY } from './key-fields.tsx';
import { type LocalIndexDraft, LocalIndexFields } from './local-index-fields.tsx';
import { projection } from './projection-fields.tsx';

const NEW_TABLE = {
  name: '',
  partition: NO_KEY,
  sort: NO_KEY,
  local: [] as LocalIndexDraft[],
  billing: 'PAY_PER_REQUEST' as BillingMode,
  units: unitsOf({}),
  scaling: scalingOf(),
  tableClass: 'STANDARD' as TableClass,
  encrypted: { on: false, key: '' },
  isProtected: false,
};

function definition(values: typeof NEW_TABLE): CreateTableInput {
  const { name, partition, sort, local, billing, units, tableClass, encrypted, isProtected } = values;
  const LocalSecondaryIndexes = local.map((index) => ({
    IndexName: index.name,
    KeySchema: keySchema(partition, index.sort),
    Projection: projection(index.holds),
  }));
  return {
    TableName: name,
    KeySchema: keySchema(partition, sort),
    AttributeDefinitions: definitions([partition, sort, ...local.map((index) => index.sort)]),
    ...(local.length > 0 && { LocalSecondaryIndexes }),
    BillingMode: billing,
    ...throughput(units, billing === 'PAY_PER_REQUEST'),
    TableClass: tableClass,
    DeletionProtectionEnabled: isProtected,
    ...(encrypted.on && { SSESpecification: encryption(encrypted) }),
  };
}

export function CreateTablePage(): VNode {
  const [values, bind] = useValues(NEW_TABLE);
  const [, navigate] = useLocation();
  const created = useRef('');
  const onDemand = values.billing === 'PAY_PER_REQUEST';
  const canScale = useOverview().ownEngine && !onDemand;
  async function create(): Promise<void> {
    const input = definition(values);
    // After a refused scaling policy, another try has only that left to do.
    if (created.current !== JSON.stringify(input)) await send('CreateTable', input);
    created.current = JSON.stringify(input);
    const { Read, Write } = policies(values.scaling);
    if (!canScale || !(Read || Write)) return;
    await send('UpdateAutoScaling', { TableName: values.name, Read, Write }).catch(({ message }) => {
      throw new Error(`The table was created, but without auto scaling: ${message}`);
    });
  }
  return (
    <div class="stack narrow">
      <Page title="Create table" about="The keys and local indexes are settled for good. The rest can change later.">
        <Form
          submit="Create table"
          action={create}
          done="Table created"
          onDone={() => navigate(tablePath(values.name))}
        >
          <Card title="Name and keys">
            <Input required label="Table name" {...bind('name')} />
            <div class="field-grid">
              <KeyField label="Partition key" {...bind('partition')} />
              <KeyField optional label="Sort key" {...bind('sort')} />
            </div>
            <LocalIndexFields {...bind('local')} />
          </Card>
          <Card title="Capacity">
            <Segments label="Billing" options={BILLING_MODES} {...bind('billing')} />
            <UnitsFields onDemand={onDemand} {...bind('units')} />
            {canScale && <ScalingFields {...bind('scaling')} />}
          </Card>
          <Card title="Storage">
            <Select label="Table class" options={TABLE_CLASSES} {...bind('tableClass')} />
            <EncryptionFields {...bind('encrypted')} />
            <Checkbox label="Protect from deletion" {...bind('isProtected')} />
          </Card>
        </Form>
      </Page>
    </div>
  );
}
