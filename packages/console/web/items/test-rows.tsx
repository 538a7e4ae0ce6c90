import { Plus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { FieldInfo } from '../../src/protocol.ts';
import { FIELD_TYPES } from '../lib/drafts.ts';
import { type Binding, membersOf } from '../lib/use-values.ts';
import { asOptions, Input, Select } from '../ui/inputs.tsx';
import { FILTER_OPERATORS, KEY_OPERATORS, newTest, operandCount, type TestDraft } from './test-drafts.ts';
import { ValueInput } from './value-input.tsx';

const FILTER_TYPES = { S: 'String', N: 'Number', BOOL: 'Boolean', NULL: 'Null', B: 'Binary' };

/** With `fields`, the tests are on an entity's fields, whose types are known. */
type Props = Binding<TestDraft[]> & { fields?: FieldInfo[] | undefined };

function rowIn({ value, onChange }: Props, position: number): Binding<TestDraft> {
  return { value: value[position] as TestDraft, onChange: (test) => onChange(value.with(position, test)) };
}

function Operands({ row, label, fields }: { row: Binding<TestDraft>; label: string; fields: Props['fields'] }): VNode {
  const { name, type, operator } = row.value;
  const bind = membersOf(row);
  const shared = { bare: true, type, field: fields?.find((field) => field.name === name) };
  return (
    <div class="operands">
      {operandCount(operator) > 0 && <ValueInput {...shared} label={label} {...bind('first')} />}
      {operandCount(operator) > 1 && <ValueInput {...shared} label={`${label}, upper end`} {...bind('second')} />}
    </div>
  );
}

export function KeyTests(props: Props & { partition: string[] }): VNode {
  return (
    <div class="tests">
      {props.value.map(({ name }, position) => {
        const row = rowIn(props, position);
        const isPartition = props.partition.includes(name);
        return (
          <div key={name} class="test">
            <p class="test-name">
              <code>{name}</code> <small>{isPartition ? 'partition' : 'sort, optional'}</small>
            </p>
            <Select
              bare
              label={`${name} comparison`}
              disabled={isPartition}
              options={KEY_OPERATORS}
              {...membersOf(row)('operator')}
            />
            <Operands row={row} label={name} fields={props.fields} />
          </div>
        );
      })}
    </div>
  );
}

export function Filters(props: Props): VNode {
  const { value: tests, onChange, fields } = props;
  const testOn = (name: string): TestDraft =>
    newTest(name, FIELD_TYPES[fields?.find((field) => field.name === name)?.kind ?? 'text']);
  return (
    <div class="tests">
      {tests.map((test, position) => {
        const row = rowIn(props, position);
        const bind = membersOf(row);
        const label = `Filter ${position + 1}`;
        return (
          <div key={position} class="test">
            {fields ? (
              <Select
                bare
                label={`${label} field`}
                options={asOptions(fields.map(({ name }) => name))}
                value={test.name}
                onChange={(name) => row.onChange(testOn(name))}
              />
            ) : (
              <div class="operands">
                <Input bare label={`${label} attribute`} placeholder="name or a.b[0]" {...bind('name')} />
                <Select bare label={`${label} type`} options={FILTER_TYPES} {...bind('type')} />
              </div>
            )}
            <Select bare label={`${label} comparison`} options={FILTER_OPERATORS} {...bind('operator')} />
            <Operands row={row} label={`${label} value`} fields={fields} />
            <button
              type="button"
              class="icon"
              aria-label={`Remove ${label}`}
              onClick={() => onChange(tests.toSpliced(position, 1))}
            >
              <X />
            </button>
          </div>
        );
      })}
      <button type="button" class="add" onClick={() => onChange([...tests, testOn(fields?.[0]?.name ?? '')])}>
        <Plus /> Add filter
      </button>
    </div>
  );
}
