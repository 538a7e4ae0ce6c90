import type { Engine } from 'keyweave';
import { postgres } from 'keyweave/postgres';

/**
 * KEYWEAVE_ENGINE picks where an example runs: unset for the embedded engine, `memory`, a `postgres://` URL, or `aws`,
 * which takes its region, credentials and endpoint from the usual AWS settings.
 */
export async function exampleEngine(): Promise<Engine> {
  const choice = process.env.KEYWEAVE_ENGINE ?? 'embedded';
  if (choice === 'embedded') return postgres();
  if (choice === 'memory') return postgres({ memory: true });
  if (choice === 'aws') return (await import('keyweave/aws')).aws();
  if (/^postgres(ql)?:/.test(choice)) return postgres({ url: choice });
  throw new Error('KEYWEAVE_ENGINE must be embedded, memory, aws or a postgres:// URL');
}
