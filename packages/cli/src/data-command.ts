import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import type { Project } from '@keyweave/codegen';
import { openClient } from '@keyweave/codegen/project/open-client';
import type { Engine } from '@keyweave/core';
import type { Store } from '@keyweave/core/transfer/target';
import { type Command, Option } from 'commander';
import { type ConfigFlags, configOption, loadProject } from './project.ts';
import { interruption } from './signals.ts';
import { addStoreOptions, openStore, type StoreFlags } from './store.ts';

/** The flags of the commands that move items between tables and files. */
export interface DataFlags extends ConfigFlags, StoreFlags {
  table?: string;
  json?: true;
}

export interface OpenStore {
  store: Store;
  /** Where its data is. */
  target: string;
  /** Fires on SIGINT and SIGTERM, so that the work can clear up after itself. */
  signal: AbortSignal;
}

export function addDataOptions(command: Command): Command {
  return addStoreOptions(command.option('--json', 'print the result as JSON').addOption(configOption()));
}

/** The store that the flags name, or else the project's. */
export function openProjectStore(project: Project, flags: StoreFlags): Engine {
  const isNamed = (flags.database ?? flags.data ?? flags.memory) !== undefined;
  return (isNamed ? undefined : project.engine?.()) ?? openStore(flags);
}

/** Opens that store for the length of `work`. With `useModel`, through the project's client if it has one. */
export async function withStore<Result>(
  flags: DataFlags,
  useModel: boolean,
  work: (open: OpenStore) => Promise<Result>,
): Promise<Result> {
  // With much memory to spare, V8 lets garbage reach three times the live heap before it collects. These commands stream.
  setFlagsFromString('--heap-growing-percent=50');
  const project = await loadProject(flags);
  const engine = openProjectStore(project, flags);
  const stop = new AbortController();
  void interruption().then(() => stop.abort());
  try {
    const store = useModel && existsSync(project.out) ? await openClient(project, engine) : engine;
    return await work({ store, target: engine.target ?? "the config file's engine", signal: stop.signal });
  } finally {
    await engine.close();
  }
}

export function keyFileOption(): Option {
  return new Option('--key-file <file>', "holds the backup's key (default: $KEYWEAVE_BACKUP_KEY)");
}

/** Never a flag's own value, which other users of the machine could read. An empty key is refused, not ignored. */
export async function backupKey({ keyFile }: { keyFile?: string }): Promise<string | undefined> {
  // Latin-1 keeps every byte of a key file that is not text.
  const text = keyFile === undefined ? process.env.KEYWEAVE_BACKUP_KEY : await readFile(keyFile, 'latin1');
  return text?.trim();
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
