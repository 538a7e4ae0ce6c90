import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import { patternPath } from '../lib/paths.ts';
import { useOverview } from '../lib/queries.ts';
import { Grid, Page } from '../ui/layout.tsx';
import { EntityTag } from './entity-tag.tsx';
import { Template } from './template.tsx';

export function PatternListPage(): VNode {
  const rows = useOverview().model.flatMap((table) =>
    table.patterns.map(({ name, entities, index, partition, sort, shards }) => [
      <Link key={name} href={patternPath(name)}>
        {name}
      </Link>,
      <div key="entities" class="tags">
        {entities.map((entity) => (
          <EntityTag key={entity} name={entity} />
        ))}
      </div>,
      index ? `${table.name} · ${index}` : table.name,
      <Template key="partition" keys={partition} shards={shards} />,
      <Template key="sort" keys={sort} />,
    ]),
  );
  return (
    <Page title="Access patterns" about="Every query that the model declares. Open one to run it.">
      <Grid
        label="Access patterns"
        columns={['Pattern', 'Returns', 'Reads', 'Partition key', 'Sort key']}
        rows={rows}
      />
    </Page>
  );
}
