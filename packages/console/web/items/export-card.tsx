import type { ExportResult, Format } from '@keyweave/core/transfer/index';
import type { VNode } from 'preact';
import { REPLY_LENGTH_DIGITS } from '../../src/protocol.ts';
import { outputOf, post } from '../lib/api.ts';
import { counted } from '../lib/format.ts';
import { withSearch } from '../lib/paths.ts';
import { useModelOf } from '../lib/queries.ts';
import { type Binding, useValues } from '../lib/use-values.ts';
import { Form } from '../ui/form.tsx';
import { asOptions, Checkbox, Select } from '../ui/inputs.tsx';
import { Card } from '../ui/layout.tsx';
import { toast } from '../ui/toasts.tsx';

export const FORMAT_NAMES: Readonly<Record<Format, string>> = {
  'dynamodb-json': 'DynamoDB JSON',
  json: 'JSON',
  jsonl: 'JSON Lines',
  csv: 'CSV',
  ion: 'Ion',
};
const DOWNLOAD_STARTS_WITHIN_MS = 60_000;

export function EntityChoice({ table, ...binding }: Binding<string> & { table: string }): VNode | null {
  const entities = useModelOf(table)?.entities.map(({ name }) => name);
  return entities ? (
    <Select label="Rows" options={[['', 'Stored items'], ...asOptions(entities)]} {...binding} />
  ) : null;
}

async function download(options: object, name: string): Promise<ExportResult> {
  const response = await post(withSearch('export', { options }), '');
  if (!response.ok) outputOf(await response.json());
  const body = await response.blob();
  const fileEnd = -REPLY_LENGTH_DIGITS - Number(await body.slice(-REPLY_LENGTH_DIGITS).text());
  const result: ExportResult = outputOf(JSON.parse(await body.slice(fileEnd, -REPLY_LENGTH_DIGITS).text()));
  const href = URL.createObjectURL(body.slice(0, fileEnd, 'application/octet-stream'));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_STARTS_WITHIN_MS);
  return result;
}

export function ExportCard({ table }: { table: string }): VNode {
  const [values, bind] = useValues({ format: 'dynamodb-json' as Format, entity: '', gzip: false, unencrypted: false });
  async function run(): Promise<void> {
    const { format, entity, gzip } = values;
    const name = `${entity || table}.${format === 'dynamodb-json' ? 'ddb.json' : format}${gzip ? '.gz' : ''}`;
    const { exported } = await download({ ...values, table, entity: entity || undefined }, name);
    toast(`Exported ${counted(exported, 'item')}`);
  }
  return (
    <Card title="Export" about="Scans the whole table into a file, which uses read capacity.">
      <Form reads submit="Export" action={run}>
        <div class="field-grid">
          <Select label="Format" options={FORMAT_NAMES} {...bind('format')} />
          <EntityChoice table={table} {...bind('entity')} />
        </div>
        <Checkbox label="Compress with gzip" {...bind('gzip')} />
        <Checkbox label="Allow encrypted data to be written unencrypted" {...bind('unencrypted')} />
      </Form>
    </Card>
  );
}
