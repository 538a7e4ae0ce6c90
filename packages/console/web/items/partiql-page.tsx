import { onlyReads } from '@keyweave/core/engine/only-reads';
import type { ExecuteStatementOutput } from '@keyweave/core/engine/statement-operations';
import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { send } from '../lib/api.ts';
import { counted } from '../lib/format.ts';
import { useQuestion } from '../lib/paths.ts';
import { useOverview, useTableNames } from '../lib/queries.ts';
import { usePages } from '../lib/use-pages.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Editor } from '../ui/editor.tsx';
import { Loaded, Note } from '../ui/feedback.tsx';
import { Form } from '../ui/form.tsx';
import { Card, Page } from '../ui/layout.tsx';
import { Pager } from '../ui/pager.tsx';
import { ItemGrid } from './item-grid.tsx';

const ITEMS_READ_PER_PAGE = 100;

function isRead(Statement: string): boolean {
  return onlyReads('ExecuteStatement', { Statement });
}

function Rows({ Items = [], NextToken }: ExecuteStatementOutput): VNode {
  const rows = Items.map((item) => ({ item, key: undefined, entity: undefined }));
  return <ItemGrid rows={rows} hasMore={NextToken !== undefined} />;
}

function Selected({ Statement }: { Statement: string }): VNode {
  const pages = usePages<string>();
  const input = { Statement, Limit: ITEMS_READ_PER_PAGE, NextToken: pages.start };
  const answer = useQuery({
    queryKey: ['statement', input],
    queryFn: () => send('ExecuteStatement', { ...input, ReturnConsumedCapacity: 'TOTAL' }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={answer}>
      {(page) => (
        <>
          <Pager
            pages={pages}
            next={page.NextToken}
            waiting={answer.isPlaceholderData}
            summary={`${counted(page.Items?.length ?? 0, 'item')} · ${counted(page.ConsumedCapacity?.CapacityUnits ?? 0, 'read unit')}`}
          />
          <Rows {...page} />
        </>
      )}
    </Loaded>
  );
}

function Workbench({ tables }: { tables: string[] }): VNode {
  const { model } = useOverview();
  // Only a read is run from the address, so that no link can change anything.
  const [asked, ask] = useQuestion<string>('statement');
  const [text, setText] = useState(asked ?? `SELECT * FROM "${tables[0] ?? 'table'}"`);
  const [isConfirming, setConfirming] = useState(false);
  const [written, setWritten] = useState<ExecuteStatementOutput>();
  // The browser's Back brings another statement, which the editor must show.
  const [recalls, setRecalls] = useState(0);
  useLayoutEffect(() => {
    if (asked === undefined || asked === text) return;
    setText(asked);
    setRecalls(recalls + 1);
  }, [asked]);
  const run = (): void => {
    setWritten(undefined);
    if (isRead(text)) ask(text);
    else setConfirming(true);
  };
  const write = async (): Promise<void> => {
    setWritten(await send('ExecuteStatement', { Statement: text }));
    ask(undefined);
  };
  return (
    <>
      <Card title="Statement">
        <Form reads submit="Run" action={run} beside={<small>Ctrl+Enter or ⌘+Enter</small>}>
          <Editor
            key={recalls}
            label="Statement"
            language="partiql"
            value={text}
            onChange={setText}
            completions={tables}
          />
        </Form>
      </Card>
      {asked !== undefined && isRead(asked) && <Selected Statement={asked} />}
      {written && (written.Items?.length ? <Rows {...written} /> : <Note>The statement was applied.</Note>)}
      {isConfirming && (
        <FormDialog
          danger
          title="Change data?"
          submit="Run statement"
          action={write}
          onClose={() => setConfirming(false)}
        >
          <pre>{text}</pre>
          {model.length > 0 && (
            <Note>
              PartiQL goes past the model: nothing is validated, and index keys and unique values do not follow.
            </Note>
          )}
        </FormDialog>
      )}
    </>
  );
}

export function PartiqlPage(): VNode {
  const tables = useTableNames();
  return (
    <Page title="PartiQL" about="One statement at a time. A statement that writes asks first.">
      {!tables.isPending && <Workbench tables={tables.data ?? []} />}
    </Page>
  );
}
