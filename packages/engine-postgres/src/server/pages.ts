import type { Engine } from '@keyweave/core/engine/engine';
import type { Reply } from './reply.ts';

export type Page = () => Promise<Reply>;

const HEALTHY: Reply = { status: 200, json: '{"status":"ok"}' };
const UNHEALTHY: Reply = { status: 503, json: '{"status":"unavailable"}' };
const HEALTH_TIMEOUT_MS = 5000;

/** What a `GET` can ask for, by path. These need no signature, so they must show nothing of the data. */
export function pagesOf(engine: Engine): ReadonlyMap<string, Page> {
  return new Map([['/health', health(engine)]]);
}

/** Callers share one probe, so however many ask, the database has one query to answer. */
function health(engine: Engine): Page {
  let probe: Promise<Reply> | undefined;
  return () => {
    probe ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, HEALTH_TIMEOUT_MS, UNHEALTHY).unref();
      const settle = (reply: Reply): void => {
        clearTimeout(timer);
        probe = undefined;
        resolve(reply);
      };
      engine.send('ListTables', { Limit: 1 }).then(
        () => settle(HEALTHY),
        () => settle(UNHEALTHY),
      );
    });
    return probe;
  };
}
