import { QueryClientProvider } from '@tanstack/preact-query';
import { render } from 'preact';
import { signIn } from './lib/api.ts';
import { queryClient } from './lib/queries.ts';
import { App } from './shell/app.tsx';

// Pasting a new launch's link into an open tab changes only the fragment.
addEventListener('hashchange', () => signIn().then(() => queryClient.invalidateQueries()));
await signIn();
render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
  document.body,
);
