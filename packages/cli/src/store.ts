import { type Engine, KeyweaveError } from '@keyweave/core';
import { postgres, type TransferOptions } from '@keyweave/engine-postgres';
import { type Command, Option } from 'commander';
import { regionOptions } from './regions.ts';

/** The flags that choose where the PostgreSQL engine keeps its data. */
export interface StoreFlags {
  database?: string;
  data?: string;
  memory?: true;
  region?: string;
  fidelity?: 'aws';
  seed?: number;
}

export function addStoreOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--database <url>', 'use a PostgreSQL server (default: $KEYWEAVE_DATABASE_URL)')
        .argParser(parsePublicUrl)
        .conflicts(['data', 'memory']),
    )
    .addOption(new Option('--data <dir>', 'use the embedded database in this folder').conflicts('memory'))
    .option('--memory', 'keep nothing after exit')
    .option('--region <name>', "this database's Region (default: $KEYWEAVE_REGION); its peers are in $KEYWEAVE_PEERS")
    .addOption(
      new Option('--fidelity <name>', "for tests: add AWS's stale reads, ceilings and quotas").choices(['aws']),
    )
    .option('--seed <number>', 'with --fidelity, picks which hardships strike', Number);
}

export function openStore(
  { database, data, memory, region, fidelity, seed }: StoreFlags,
  transfers: TransferOptions = {},
): Engine {
  const options = { ...regionOptions(region), ...transfers, fidelity, seed };
  if (memory) return postgres({ memory, ...options });
  if (data !== undefined) return postgres({ dataDir: data, ...options });
  const url = database ?? process.env.KEYWEAVE_DATABASE_URL;
  return url === undefined ? postgres(options) : postgres({ url, ...options });
}

// Commander's own InvalidArgumentError would print the argument, password and all.
function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  if (!url?.protocol.startsWith('postgres')) {
    throw new KeyweaveError('InvalidConfig', '--database takes a URL such as postgres://user@host:5432/database.');
  }
  if (url.password || [...url.searchParams.keys()].some((name) => /password/i.test(name))) {
    throw new KeyweaveError(
      'InvalidConfig',
      'The --database URL holds a password, which other users of this machine can read in the process list. ' +
        'Put the whole URL in KEYWEAVE_DATABASE_URL, or the password alone in PGPASSWORD.',
    );
  }
  return text;
}
