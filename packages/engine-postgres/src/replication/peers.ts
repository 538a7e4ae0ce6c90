import { KeyweaveError } from '@keyweave/core/errors';
import type { Context } from '../context.ts';

/** The way to another Region's database. */
export interface Peer {
  context(): Context;
  close(): Promise<void>;
}

export function peerContext({ peers }: Context, region: string): Context {
  const peer = peers.get(region);
  if (peer !== undefined) return peer.context();
  throw new KeyweaveError('InvalidConfig', `This engine has no peer for the Region ${region}.`);
}
