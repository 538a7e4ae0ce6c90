import type { PatternOutline } from '@keyweave/core/model/outline';
import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { ItemGrid } from '../items/item-grid.tsx';
import { call } from '../lib/api.ts';
import { typedJson } from '../lib/drafts.ts';
import { counted } from '../lib/format.ts';
import { useQuestion } from '../lib/paths.ts';
import { useOverview } from '../lib/queries.ts';
import { usePages } from '../lib/use-pages.ts';
import { Loaded } from '../ui/feedback.tsx';
import { Card, Facts, Page } from '../ui/layout.tsx';
import { Pager } from '../ui/pager.tsx';
import { Snippet } from '../ui/snippet.tsx';
import { PatternForm } from './pattern-form.tsx';
import { type PatternQuestion, toRequest } from './pattern-question.ts';
import { Template } from './template.tsx';

function Answer({ table, pattern, asked }: { table: string; pattern: PatternOutline; asked: PatternQuestion }): VNode {
  const pages = usePages<string>();
  const answer = useQuery({
    queryKey: ['pattern', pattern.name, asked, pages.start],
    queryFn: () => call('runPattern', { ...toRequest(pattern, asked), cursor: pages.start }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={answer}>
      {({ rows, cursor, capacity, code, requests }) => (
        <>
          <Pager
            pages={pages}
            next={cursor}
            waiting={answer.isPlaceholderData}
            summary={[
              counted(rows.length, 'item'),
              counted(capacity.read, 'read unit'),
              counted(capacity.requests, 'request'),
            ].join(' · ')}
          />
          <ItemGrid table={table} rows={rows} hasMore={cursor !== undefined} />
          <div class="columns">
            <Snippet title="TypeScript" text={code} />
            <Snippet
              title="Request sent"
              text={requests.map(({ operation, input }) => `${operation} ${typedJson(input)}`).join('\n')}
            />
          </div>
        </>
      )}
    </Loaded>
  );
}

export function PatternPage({ name }: { name: string }): VNode {
  const table = useOverview().model.find(({ patterns }) => patterns.some((pattern) => pattern.name === name));
  const pattern = table?.patterns.find((each) => each.name === name);
  const [asked, ask] = useQuestion<PatternQuestion>('pattern');
  if (!table || !pattern) return <Page title={name} about="The model has no such access pattern." />;
  const fields = table.entities.find((entity) => entity.name === pattern.entities[0])?.fields ?? [];
  const facts = {
    'Partition key': <Template keys={pattern.partition} shards={pattern.shards} />,
    ...(pattern.sort.length > 0 && { 'Sort key': <Template keys={pattern.sort} /> }),
    Reads: pattern.index ? `${table.name} · ${pattern.index}` : table.name,
    ...(pattern.sparse && { 'Only while': pattern.sparse }),
  };
  return (
    <Page title={name}>
      <Facts facts={facts} />
      <Card title="Arguments">
        <PatternForm pattern={pattern} fields={fields} asked={asked} onRun={ask} />
      </Card>
      {asked && <Answer table={table.name} pattern={pattern} asked={asked} />}
    </Page>
  );
}
