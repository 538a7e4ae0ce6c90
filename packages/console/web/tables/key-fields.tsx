import type { ScalarType } from '@keyweave/core/engine/attribute-value';
import type { AttributeDefinition, KeySchemaElement, TableDescription } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { keysOf } from '../lib/keys.ts';
import { type Binding, membersOf } from '../lib/use-values.ts';
import { Input, Select } from '../ui/inputs.tsx';

const KEY_TYPES = { S: 'String', N: 'Number', B: 'Binary' };

export const NO_KEY: AttributeDefinition = { AttributeName: '', AttributeType: 'S' };

export function KeyField(props: Binding<AttributeDefinition> & { label: string; optional?: boolean }): VNode {
  const { label, optional } = props;
  const bind = membersOf(props);
  return (
    <div class="operands key-field">
      <Input label={label} required={!optional} placeholder={optional ? 'Optional' : ''} {...bind('AttributeName')} />
      <Select<ScalarType> bare label={`${label} type`} options={KEY_TYPES} {...bind('AttributeType')} />
    </div>
  );
}

export function keySchema(partition: AttributeDefinition, sort: AttributeDefinition): KeySchemaElement[] {
  const schema: KeySchemaElement[] = [
    { AttributeName: partition.AttributeName, KeyType: 'HASH' },
    { AttributeName: sort.AttributeName, KeyType: 'RANGE' },
  ];
  return schema.filter(({ AttributeName }) => AttributeName !== '');
}

/** Each once. One name with two types is left for the engine to refuse. */
export function definitions(keys: readonly AttributeDefinition[]): AttributeDefinition[] {
  const named = keys.filter(({ AttributeName }) => AttributeName !== '');
  return [...new Map(named.map((key) => [key.AttributeType + key.AttributeName, key])).values()];
}

export function KeySummary({ table, index }: { table: TableDescription; index?: string }): VNode {
  return (
    <span class="keys">
      {keysOf(table, index).map(({ name, type, isSort }) => (
        <span key={name} title={isSort ? 'Sort key' : 'Partition key'}>
          <code>{name}</code> <small>{KEY_TYPES[type]}</small>
        </span>
      ))}
    </span>
  );
}
