import type { Engine } from '@keyweave/core/engine/engine';
import type { Reply } from './reply.ts';

export type Page = () => Promise<Reply>;

const HEALTHY: Reply = { status: 200, body: '{"status":"ok"}' };
const UNHEALTHY: Reply = { status: 503, body: '{"status":"unavailable"}' };
const PAGE_TIMEOUT_MS = 5000;

/** What a `GET` can ask for, by path. These need no signature, so they must show nothing of the items. */
export function pagesOf(engine: Engine, withMetrics: boolean): ReadonlyMap<string, Page> {
  const health = shared(() => engine.send('ListTables', { Limit: 1 }).then(() => HEALTHY));
  // DynamoDB's own health check is at the root.
  const pages = new Map([
    ['/health', health],
    ['/', health],
  ]);
  const metrics = shared(async () => (await import('./metrics.ts')).metricsReply(engine));
  return withMetrics ? pages.set('/metrics', metrics) : pages;
}

/** Callers share one probe, so however many ask, the database has one of them to answer. */
function shared(page: Page): Page {
  let probe: Promise<Reply> | undefined;
  return () => {
    probe ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, PAGE_TIMEOUT_MS, UNHEALTHY).unref();
      const settle = (reply: Reply): void => {
        clearTimeout(timer);
        probe = undefined;
        resolve(reply);
      };
      page().then(settle, () => settle(UNHEALTHY));
    });
    return probe;
  };
}
