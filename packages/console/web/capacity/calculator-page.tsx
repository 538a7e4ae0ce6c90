import { type Calculation, calculate } from '@keyweave/core/capacity/calculator';
import type { Consistency } from '@keyweave/core/capacity/units';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { byteSize, figure } from '../lib/format.ts';
import { useSearchValue, withSearch } from '../lib/paths.ts';
import { useValues } from '../lib/use-values.ts';
import { Problem } from '../ui/feedback.tsx';
import { Checkbox, Input, Select } from '../ui/inputs.tsx';
import { Card, Facts, Page } from '../ui/layout.tsx';
import { CostGrid } from './cost-grid.tsx';

const EXAMPLE = {
  itemBytes: '1024',
  items: '1000000',
  reads: '100',
  writes: '10',
  peak: '2',
  utilisation: '70',
  regions: '1',
  backupsKept: '0',
  consistency: 'eventual' as Consistency,
  transactionalWrites: false,
  recovery: false,
};
type Workload = typeof EXAMPLE;

const CONSISTENCIES = {
  eventual: 'Eventually consistent',
  strong: 'Strongly consistent',
  transactional: 'Transactional',
};
const AMOUNTS = [
  ['itemBytes', 'Item size, bytes'],
  ['items', 'Items stored'],
  ['reads', 'Reads a second'],
  ['writes', 'Writes a second'],
  ['peak', 'Peak, times the mean'],
  ['utilisation', 'Target use, %'],
  ['regions', 'Regions'],
  ['backupsKept', 'Backups kept'],
] as const;

function Answer({ workload }: { workload: Workload }): VNode {
  const amounts = Object.fromEntries(AMOUNTS.map(([name]) => [name, Number(workload[name])]));
  const input = { ...workload, ...amounts, utilisation: Number(workload.utilisation) / 100 };
  try {
    const { sizing, costs } = calculate(input as unknown as Calculation);
    const facts = {
      'Read units to provision': figure(sizing.provision.read),
      'Write units to provision': figure(sizing.provision.write),
      Storage: byteSize(sizing.bytes),
      'Partitions, estimated': figure(sizing.partitions),
    };
    const mean = `It uses ${figure(sizing.read)} read and ${figure(sizing.write)} write units a second on average.`;
    return (
      <>
        <Card title="Capacity" about={mean}>
          <Facts large facts={facts} />
        </Card>
        <Card title="Monthly cost">
          <CostGrid costs={costs} />
        </Card>
      </>
    );
  } catch (error) {
    return <Problem error={error as Error} />;
  }
}

export function CalculatorPage(): VNode {
  const [first = EXAMPLE] = useSearchValue<Workload>('workload');
  const [workload, bind] = useValues(first);
  useEffect(() => {
    if (workload !== EXAMPLE) history.replaceState(null, '', withSearch(location.pathname, { workload }));
  }, [workload]);
  return (
    <Page title="Calculator" about="Capacity and cost for one size of item. For a whole model, run keyweave estimate.">
      <Card title="Workload">
        <div class="field-grid four">
          {AMOUNTS.map(([name, label]) => (
            <Input key={name} type="number" min={0} step="any" label={label} {...bind(name)} />
          ))}
          <Select label="Reads are" options={CONSISTENCIES} {...bind('consistency')} />
          <Checkbox label="Transactional writes" {...bind('transactionalWrites')} />
          <Checkbox label="Point-in-time recovery" {...bind('recovery')} />
        </div>
      </Card>
      <Answer workload={workload} />
    </Page>
  );
}
