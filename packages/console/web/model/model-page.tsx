import { Layers } from 'lucide-preact';
import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import type { ModelTable } from '../../src/protocol.ts';
import { call, Refusal } from '../lib/api.ts';
import { patternPath, useSearchValue } from '../lib/paths.ts';
import { useOverview, useTable } from '../lib/queries.ts';
import { Empty, Loaded } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { asOptions, Segments, Select } from '../ui/inputs.tsx';
import { Page } from '../ui/layout.tsx';
import { useEntityStyle } from './entity-tag.tsx';
import { Picture } from './picture.tsx';
import { Template } from './template.tsx';

interface Props {
  model: ModelTable;
  index: string | undefined;
}

/** How each entity is keyed in one index. */
function Legend({ model, index }: Props): VNode {
  const styleOf = useEntityStyle();
  const patterns = model.patterns.filter((pattern) => pattern.index === index && !pattern.isCollection);
  return (
    <ul class="legend" aria-label="Key templates">
      {patterns.map(({ name, entities: [entity = ''], partition, sort, shards, sparse }) => (
        <li key={name} class="entity" style={styleOf(entity)}>
          <Link href={patternPath(name)}>
            <strong>{entity}</strong>
            {name.slice(entity.length)}()
          </Link>
          <Template keys={partition} shards={shards} />
          {sort.length > 0 && <Template keys={sort} />}
          {sparse && <small>Only while {sparse}</small>}
        </li>
      ))}
    </ul>
  );
}

function LivePicture({ model, index }: Props): VNode {
  const table = useTable(model.name);
  if (table.error instanceof Refusal && table.error.code === 'ResourceNotFoundException') {
    return (
      <Empty icon={Layers} title={`The table ${model.name} does not exist yet`}>
        <Form submit="Create it from the model" action={() => call('push', {})} done="Table created" />
      </Empty>
    );
  }
  return <Loaded query={table}>{(live) => <Picture key={index} table={live} model={model} index={index} />}</Loaded>;
}

export function ModelPage(): VNode {
  const tables = useOverview().model;
  const [view = {}, setView] = useSearchValue<{ table?: string; index?: string }>('view');
  const model = tables.find(({ name }) => name === view.table) ?? tables[0];
  if (!model) return <Page title="Model" about="No model is loaded." />;
  const indexes = [...new Set(model.patterns.flatMap(({ index }) => index ?? []))].sort();
  const actions = (
    <>
      {tables.length > 1 && (
        <Select
          bare
          label="Table"
          options={asOptions(tables.map(({ name }) => name))}
          value={model.name}
          onChange={(table) => setView({ table })}
        />
      )}
      <Segments
        label="Seen by"
        options={[['', 'Table'], ...asOptions(indexes)]}
        value={view.index ?? ''}
        onChange={(index) => setView({ table: model.name, index: index || undefined })}
      />
    </>
  );
  const seenBy = view.index ? `, as ${view.index} sees them` : '';
  return (
    <Page title="Model" about={`The items of ${model.name} by partition${seenBy}.`} actions={actions}>
      <Legend model={model} index={view.index} />
      <LivePicture key={model.name} model={model} index={view.index} />
    </Page>
  );
}
