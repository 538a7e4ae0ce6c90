import { KeyweaveError } from '@keyweave/core';
import type { RegionOptions } from '@keyweave/engine-postgres';

/** The peers' URLs can hold passwords, so they come from the environment and never from a flag. */
export function regionOptions(region = process.env.KEYWEAVE_REGION): RegionOptions {
  const entries =
    process.env.KEYWEAVE_PEERS?.split(/\s+|,\s*(?=[\w-]+=postgres)/).filter((entry) => entry !== '') ?? [];
  if (entries.length > 0 && region === undefined) {
    throw new KeyweaveError('InvalidConfig', "KEYWEAVE_PEERS needs this database's Region: set KEYWEAVE_REGION.");
  }
  return { region, peers: Object.fromEntries(entries.map(parsePeer)) };
}

function parsePeer(entry: string, position: number): [region: string, place: { url: string }] {
  const [, region, url] = /^([\w-]+)=(.+?),?$/.exec(entry) ?? [];
  if (region !== undefined && url !== undefined) return [region, { url }];
  throw new KeyweaveError(
    'InvalidConfig',
    `Entry ${position + 1} of KEYWEAVE_PEERS must look like us-east-1=postgres://host/database.`,
  );
}
