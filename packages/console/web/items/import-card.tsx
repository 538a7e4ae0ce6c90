import type { ImportResult } from '@keyweave/core/transfer/index';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { outputOf, post } from '../lib/api.ts';
import { figure } from '../lib/format.ts';
import { withSearch } from '../lib/paths.ts';
import { useValues } from '../lib/use-values.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Form } from '../ui/form.tsx';
import { Checkbox, Field, Input, Select } from '../ui/inputs.tsx';
import { Card, Facts, Grid } from '../ui/layout.tsx';
import { EntityChoice, FORMAT_NAMES } from './export-card.tsx';

const EXISTING = { fail: 'Report the row', skip: 'Skip the row', overwrite: 'Overwrite the item' };
const UNSAID = { '': 'Refuse where in doubt' };
const DEFAULTS = {
  format: '',
  entity: '',
  existing: 'fail',
  dryRun: false,
  ignoreUnknown: false,
  decimal: '',
  dateOrder: '',
  utcOffset: '',
  encoding: '',
};

function Outcome({ result, dryRun }: { result: ImportResult; dryRun: boolean }): VNode {
  const { imported, skipped, failed, badRows } = result;
  const facts = {
    [dryRun ? 'Valid' : 'Imported']: figure(imported),
    Skipped: figure(skipped),
    Refused: figure(failed),
  };
  const rows = badRows.map(({ line, cause }) => [line, cause]);
  return (
    <div class="stack" role="status">
      <Facts large facts={facts} />
      {failed > 0 && <Grid label="Refused rows" columns={['Line', 'Cause']} rows={rows} />}
    </div>
  );
}

export function ImportCard({ table }: { table: string }): VNode {
  const [values, bind] = useValues(DEFAULTS);
  const [file, setFile] = useState<File>();
  const [outcome, setOutcome] = useState<{ result: ImportResult; dryRun: boolean }>();
  const [isConfirming, setConfirming] = useState(false);
  async function upload(): Promise<void> {
    if (!file) throw new Error('Choose a file');
    setOutcome(undefined);
    const options = { table, ...Object.fromEntries(Object.entries(values).filter(([, value]) => value !== '')) };
    const response = await post(withSearch('import', { options, name: file.name }), file);
    setOutcome({ result: outputOf(await response.json()), dryRun: values.dryRun });
  }
  const overwrites = values.existing === 'overwrite' && !values.dryRun;
  return (
    <Card title="Import" about="JSON, JSON Lines, CSV, DynamoDB JSON or Ion, gzipped or not.">
      <Form
        submit={values.dryRun ? 'Check file' : 'Import'}
        reads={values.dryRun}
        action={() => (overwrites ? setConfirming(true) : upload())}
        beside={<Checkbox label="Only check it" {...bind('dryRun')} />}
      >
        <Field
          label="File"
          control={(control) => (
            <input {...control} type="file" required onChange={(event) => setFile(event.currentTarget.files?.[0])} />
          )}
        />
        <div class="field-grid">
          <Select label="Format" options={{ '': 'From its name', ...FORMAT_NAMES }} {...bind('format')} />
          <EntityChoice table={table} {...bind('entity')} />
          <Select label="If a key is taken" options={EXISTING} {...bind('existing')} />
        </div>
        <details>
          <summary>How the file is spelt</summary>
          <div class="field-grid">
            <Select label="Decimal sign" options={{ ...UNSAID, point: 'Point', comma: 'Comma' }} {...bind('decimal')} />
            <Select
              label="Date order"
              options={{ ...UNSAID, dmy: 'Day first', mdy: 'Month first' }}
              {...bind('dateOrder')}
            />
            <Input label="UTC offset" placeholder="Z or +01:00" {...bind('utcOffset')} />
            <Input label="Encoding" placeholder="utf-8" {...bind('encoding')} />
            <Checkbox label="Ignore unknown columns" {...bind('ignoreUnknown')} />
          </div>
        </details>
      </Form>
      {outcome && <Outcome {...outcome} />}
      {isConfirming && (
        <FormDialog
          danger
          title="Overwrite items?"
          submit="Overwrite"
          action={upload}
          onClose={() => setConfirming(false)}
        >
          <p>Each row replaces any item of {table} that has its key. This cannot be undone.</p>
        </FormDialog>
      )}
    </Card>
  );
}
