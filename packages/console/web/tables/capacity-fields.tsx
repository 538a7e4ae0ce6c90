import type { ScalingDescription, ScalingPolicy } from '@keyweave/core/engine/capacity-operations';
import type { TableSettings } from '@keyweave/core/engine/table-operations';
import type { VNode } from 'preact';
import { type Binding, membersOf } from '../lib/use-values.ts';
import { Checkbox, Input } from '../ui/inputs.tsx';

export const BILLING_MODES = { PAY_PER_REQUEST: 'On demand', PROVISIONED: 'Provisioned' };
export const TABLE_CLASSES = { STANDARD: 'Standard', STANDARD_INFREQUENT_ACCESS: 'Standard, infrequent access' };

const WHOLE = { type: 'number', min: 1, step: 1 } as const;
const NO_LIMIT = -1;

type Throughput = Pick<TableSettings, 'ProvisionedThroughput' | 'OnDemandThroughput'>;
export type UnitsDraft = Record<'read' | 'write' | 'maxRead' | 'maxWrite', string>;

export function unitsOf({ ProvisionedThroughput: units, OnDemandThroughput: limits }: Throughput): UnitsDraft {
  const limit = (value = NO_LIMIT): string => (value > 0 ? String(value) : '');
  return {
    read: String(units?.ReadCapacityUnits || 5),
    write: String(units?.WriteCapacityUnits || 5),
    maxRead: limit(limits?.MaxReadRequestUnits),
    maxWrite: limit(limits?.MaxWriteRequestUnits),
  };
}

/** `lifts` makes an empty maximum take away one that is there. */
export function throughput(
  { read, write, maxRead, maxWrite }: UnitsDraft,
  onDemand: boolean,
  lifts = false,
): Throughput {
  if (!onDemand)
    return { ProvisionedThroughput: { ReadCapacityUnits: Number(read), WriteCapacityUnits: Number(write) } };
  if (!maxRead && !maxWrite && !lifts) return {};
  const [MaxReadRequestUnits, MaxWriteRequestUnits] = [maxRead, maxWrite].map((text) => Number(text || NO_LIMIT));
  return { OnDemandThroughput: { MaxReadRequestUnits, MaxWriteRequestUnits } };
}

export function UnitsFields(props: Binding<UnitsDraft> & { onDemand: boolean }): VNode {
  const bind = membersOf(props);
  return props.onDemand ? (
    <div class="field-grid">
      <Input {...WHOLE} label="Most read units a second" placeholder="No limit" {...bind('maxRead')} />
      <Input {...WHOLE} label="Most write units a second" placeholder="No limit" {...bind('maxWrite')} />
    </div>
  ) : (
    <div class="field-grid">
      <Input {...WHOLE} required label="Read capacity units" {...bind('read')} />
      <Input {...WHOLE} required label="Write capacity units" {...bind('write')} />
    </div>
  );
}

interface PolicyDraft {
  on: boolean;
  min: string;
  max: string;
  target: string;
}

export type ScalingDraft = Record<'Read' | 'Write', PolicyDraft>;

export function scalingOf({ Read, Write }: ScalingDescription = {}): ScalingDraft {
  const draft = (policy: ScalingPolicy | undefined): PolicyDraft => ({
    on: !!policy,
    min: String(policy?.MinCapacity ?? 1),
    max: String(policy?.MaxCapacity ?? 100),
    target: String(policy?.TargetValue ?? 70),
  });
  return { Read: draft(Read), Write: draft(Write) };
}

export function policies({ Read, Write }: ScalingDraft): Record<keyof ScalingDraft, ScalingPolicy | null> {
  const policy = ({ on, min, max, target }: PolicyDraft): ScalingPolicy | null =>
    on ? { MinCapacity: Number(min), MaxCapacity: Number(max), TargetValue: Number(target) } : null;
  return { Read: policy(Read), Write: policy(Write) };
}

function PolicyFields(props: Binding<PolicyDraft> & { name: string }): VNode {
  const { name, value } = props;
  const bind = membersOf(props);
  return (
    <>
      <Checkbox label={`Auto scale ${name.toLowerCase()}s`} {...bind('on')} />
      {value.on && (
        <div class="row nested">
          <Input {...WHOLE} required label={`${name} minimum`} {...bind('min')} />
          <Input {...WHOLE} required min={value.min} label={`${name} maximum`} {...bind('max')} />
          <Input {...WHOLE} required min={20} max={90} label={`${name} target, %`} {...bind('target')} />
        </div>
      )}
    </>
  );
}

export function ScalingFields(props: Binding<ScalingDraft>): VNode {
  const bind = membersOf(props);
  return (
    <>
      <PolicyFields name="Read" {...bind('Read')} />
      <PolicyFields name="Write" {...bind('Write')} />
    </>
  );
}
