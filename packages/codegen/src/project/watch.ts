import { existsSync, type FSWatcher, watch as watchFolder } from 'node:fs';
import { dirname, join } from 'node:path';
import { EntityCache } from '../model/entity-cache.ts';
import type { Project } from './config.ts';
import { type GenerateOptions, type GenerateResult, generate } from './generate.ts';
import { loadQuickTransform } from './quick-transform.ts';

/** Editors save in several steps. */
const SETTLE_MS = 5;

/** Generates now, and again after each change to one of the model's files. */
export function watch(
  project: Project,
  onResult: (outcome: GenerateResult | Error) => void,
  options: GenerateOptions = {},
): { close(): void } {
  const sources = new Set([project.model]);
  // Folders are watched rather than files, as an editor may replace a file to save it.
  const watchers = new Map<string, FSWatcher>();
  let running = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let shortcuts: GenerateOptions['shortcuts'];
  let hasFailed = false;
  let isClosed = false;

  function watchSources(): void {
    for (const folder of new Set([...sources].map(dirname))) {
      if (isClosed || watchers.has(folder) || !existsSync(folder)) continue;
      // After a failure, the cure may be a file that did not exist.
      const matters = (name: string | null): boolean =>
        sources.has(join(folder, name ?? '')) || (hasFailed && /\.[cm]?[jt]s$|\.json$/.test(name ?? ''));
      watchers.set(
        folder,
        watchFolder(folder, (_, name) => matters(name) && schedule()),
      );
    }
  }

  async function run(): Promise<void> {
    shortcuts ??= { transform: await loadQuickTransform(), entities: new EntityCache() };
    // A failure counts only without shortcuts, so that watching accepts and reports just what a single run does.
    const outcome = await generate(project, { ...options, shortcuts }, sources)
      .catch(() => generate(project, options, sources))
      .catch((error: Error) => error);
    hasFailed = outcome instanceof Error;
    watchSources();
    if (!isClosed) onResult(outcome);
  }

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      running = running.then(run);
    }, SETTLE_MS);
  }

  watchSources();
  schedule();
  return {
    close(): void {
      isClosed = true;
      clearTimeout(timer);
      for (const watcher of watchers.values()) watcher.close();
    },
  };
}
