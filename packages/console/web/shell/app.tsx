import { useQuery } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { useLocation } from 'wouter-preact';
import { call } from '../lib/api.ts';
import { OverviewContext } from '../lib/queries.ts';
import { Note, Problem } from '../ui/feedback.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { Routes } from './routes.tsx';
import { Sidebar } from './sidebar.tsx';

/** An address that was edited or cut short spoils only its own page. */
function Boundary({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error, reset] = useErrorBoundary();
  const [path] = useLocation();
  useEffect(() => error && reset(), [path]);
  return error ? <Problem error={new Error(`This address cannot be shown: ${error.message}`)} /> : children;
}

export function App(): VNode | null {
  const { data: overview, error } = useQuery({ queryKey: ['overview'], queryFn: () => call('overview', {}) });
  if (!overview) {
    return (
      error && (
        <main class="signed-out">
          <img src="/assets/icon.svg" alt="" width="44" height="44" />
          <h1>Keyweave console</h1>
          <p role="alert">{error.message}</p>
        </main>
      )
    );
  }
  return (
    <OverviewContext.Provider value={overview}>
      <button type="button" class="skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to content
      </button>
      <Sidebar />
      <main tabIndex={-1}>
        {overview.modelProblem && <Note>Showing raw tables. {overview.modelProblem}</Note>}
        <Boundary>
          <Routes />
        </Boundary>
      </main>
      <Toasts />
    </OverviewContext.Provider>
  );
}
