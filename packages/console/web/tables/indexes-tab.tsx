import type { IndexUpdate, SecondaryIndexDescription, TableDescription } from '@keyweave/core/engine/table-operations';
import { ListTree, Plus } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { send } from '../lib/api.ts';
import { byteSize, figure } from '../lib/format.ts';
import { indexesOf, isOnDemand } from '../lib/keys.ts';
import { useModelOf } from '../lib/queries.ts';
import { useValues } from '../lib/use-values.ts';
import { Confirm, FormDialog, Opener } from '../ui/dialog.tsx';
import { Empty, Status } from '../ui/feedback.tsx';
import { Input } from '../ui/inputs.tsx';
import { Card, Grid } from '../ui/layout.tsx';
import { throughput, UnitsFields, unitsOf } from './capacity-fields.tsx';
import { definitions, KeyField, KeySummary, keySchema, NO_KEY } from './key-fields.tsx';
import { EVERYTHING, PROJECTIONS, ProjectionFields, projection } from './projection-fields.tsx';

const COLUMNS = ['Name', 'Kind', 'Status', 'Key', 'Holds', '#Items', '#Size', 'Actions'];

function NewIndex({ table, onClose }: { table: TableDescription; onClose(): void }): VNode {
  const [values, bind] = useValues({
    name: '',
    partition: NO_KEY,
    sort: NO_KEY,
    holds: EVERYTHING,
    units: unitsOf({}),
  });
  const { name, partition, sort, holds, units } = values;
  const Create: IndexUpdate['Create'] = {
    IndexName: name,
    KeySchema: keySchema(partition, sort),
    Projection: projection(holds),
    ...throughput(units, isOnDemand(table)),
  };
  const create = (): Promise<unknown> =>
    send('UpdateTable', {
      TableName: table.TableName,
      AttributeDefinitions: definitions([partition, sort]),
      GlobalSecondaryIndexUpdates: [{ Create }],
    });
  return (
    <FormDialog title="New global index" submit="Create index" action={create} done="Index added" onClose={onClose}>
      <Input required label="Index name" {...bind('name')} />
      <KeyField label="Partition key" {...bind('partition')} />
      <KeyField optional label="Sort key" {...bind('sort')} />
      <ProjectionFields {...bind('holds')} />
      <UnitsFields onDemand={isOnDemand(table)} {...bind('units')} />
    </FormDialog>
  );
}

function DeleteIndex({ TableName, IndexName }: { TableName: string; IndexName: string }): VNode {
  const users = useModelOf(TableName)?.patterns.filter(({ index }) => index === IndexName) ?? [];
  return (
    <Confirm
      small
      label="Delete"
      title={`Delete ${IndexName}?`}
      submit="Delete index"
      confirmWith={IndexName}
      action={() => send('UpdateTable', { TableName, GlobalSecondaryIndexUpdates: [{ Delete: { IndexName } }] })}
      done="Index deleted"
    >
      The items stay, and queries of this index fail at once.
      {users.length > 0 && ` The model uses it for ${users.map(({ name }) => name).join(', ')}.`}
    </Confirm>
  );
}

function cellsOf(table: TableDescription, index: SecondaryIndexDescription): ComponentChildren[] {
  const { IndexName, IndexStatus = 'ACTIVE', Backfilling, Projection, ItemCount = 0, IndexSizeBytes = 0 } = index;
  const isGlobal = table.GlobalSecondaryIndexes?.includes(index);
  return [
    <strong key="name">{IndexName}</strong>,
    isGlobal ? 'Global' : 'Local',
    <Status key="status" value={Backfilling ? 'BACKFILLING' : IndexStatus} />,
    <KeySummary key="key" table={table} index={IndexName} />,
    Projection.NonKeyAttributes?.join(', ') ?? PROJECTIONS[Projection.ProjectionType],
    figure(ItemCount),
    byteSize(IndexSizeBytes),
    isGlobal && <DeleteIndex key={IndexName} TableName={table.TableName} IndexName={IndexName} />,
  ];
}

export function IndexesTab({ table }: { table: TableDescription }): VNode {
  const rows = indexesOf(table).map((index) => cellsOf(table, index));
  const add = (
    <Opener label="Add global index" icon={Plus} look="primary">
      {(close) => <NewIndex table={table} onClose={close} />}
    </Opener>
  );
  return (
    <Card title="Indexes" about="A new global index fills itself from the items that are there." actions={add}>
      {rows.length > 0 ? (
        <Grid label="Indexes" columns={COLUMNS} rows={rows} />
      ) : (
        <Empty icon={ListTree} title="No indexes" />
      )}
    </Card>
  );
}
