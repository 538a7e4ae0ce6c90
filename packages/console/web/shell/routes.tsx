import { Compass } from 'lucide-preact';
import type { VNode } from 'preact';
import { Redirect, Route, Switch } from 'wouter-preact';
import { CalculatorPage } from '../capacity/calculator-page.tsx';
import { PartiqlPage } from '../items/partiql-page.tsx';
import { useOverview } from '../lib/queries.ts';
import { ModelPage } from '../model/model-page.tsx';
import { PatternListPage } from '../model/pattern-list-page.tsx';
import { PatternPage } from '../model/pattern-page.tsx';
import { BackupsPage } from '../tables/backup-list.tsx';
import { CreateTablePage } from '../tables/create-table-page.tsx';
import { TableListPage } from '../tables/table-list-page.tsx';
import { type TableAddress, TablePage } from '../tables/table-page.tsx';
import { Empty } from '../ui/feedback.tsx';
import { Page } from '../ui/layout.tsx';

export function Routes(): VNode {
  const { model } = useOverview();
  return (
    <Switch>
      <Route path="/">
        <Redirect replace to={model.length > 0 ? '/model' : '/tables'} />
      </Route>
      <Route path="/model" component={ModelPage} />
      <Route path="/patterns" component={PatternListPage} />
      <Route path="/patterns/:name">{({ name }) => <PatternPage key={name} name={decodeURIComponent(name)} />}</Route>
      <Route path="/tables" component={TableListPage} />
      <Route path="/new-table" component={CreateTablePage} />
      <Route<TableAddress> path="/tables/:name/:tab?/:action?">
        {(parts) => <TablePage key={parts.name} {...parts} />}
      </Route>
      <Route path="/partiql" component={PartiqlPage} />
      <Route path="/backups" component={BackupsPage} />
      <Route path="/calculator" component={CalculatorPage} />
      <Route>
        <Page title="Not found">
          <Empty icon={Compass} title="There is no page at this address" />
        </Page>
      </Route>
    </Switch>
  );
}
