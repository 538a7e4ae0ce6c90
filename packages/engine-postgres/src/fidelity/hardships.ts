import { hash } from 'node:crypto';
import { PARTITION_LIMITS } from '@keyweave/core/capacity/partitions';
import { KeyweaveError } from '@keyweave/core/errors';
import type { Clock } from '../clock.ts';
import { StaleReads } from './stale-reads.ts';

// These are a model. AWS says only that a batch may be partial, and that expired items go within a few days.
const UNPROCESSED_SHARE = 0.2;
const SHORTEST_EXPIRY_DELAY = 24 * 3_600_000;

export interface FidelityOptions {
  /** Adds AWS's own hardships, for tests: stale reads, lagging indexes, late TTL, partial batches, partition ceilings and quotas. */
  fidelity?: 'aws' | undefined;
  /** With `fidelity`, picks which hardships strike. The same seed gives the same run. */
  seed?: number | undefined;
  /** With `fidelity`, what a partition and an item collection can hold. Lower it from 10 GB to reach it in a test. */
  partitionBytes?: number | undefined;
  /** The engine's time, such as a `testClock()` from `keyweave/testing`. */
  clock?: Clock | undefined;
}

export const FIDELITY_OPTIONS = ['fidelity', 'seed', 'partitionBytes', 'clock'];

/** What `fidelity: 'aws'` adds to an engine. It all lives in this process's memory. */
export class Hardships {
  readonly staleReads = new StaleReads(this);
  #batchEntries = 0;

  constructor(
    readonly seed: number,
    readonly partitionBytes: number,
  ) {}

  /** A number from 0 to 1 that follows from the seed and the subject alone. */
  chance(subject: string): number {
    return hash('sha256', `${this.seed} ${subject}`, 'buffer').readUInt32BE() / 2 ** 32;
  }

  /** How long, in milliseconds, a table's expired items stay. */
  expiryDelay(tableName: string): number {
    return (1 + this.chance(`expiry ${tableName}`)) * SHORTEST_EXPIRY_DELAY;
  }

  leavesUnprocessed(): boolean {
    return this.chance(`batch ${this.#batchEntries++}`) < UNPROCESSED_SHARE;
  }
}

export function readFidelity(options: FidelityOptions): Hardships | undefined {
  const { fidelity, seed = 0, partitionBytes = PARTITION_LIMITS.bytes } = options;
  const refuse = (cause: string): never => {
    throw new KeyweaveError('InvalidConfig', cause);
  };
  if (fidelity === undefined)
    return (options.seed ?? options.partitionBytes) === undefined
      ? undefined
      : refuse(`"seed" and "partitionBytes" need fidelity: 'aws'.`);
  if (fidelity !== 'aws') refuse(`The option "fidelity" can only be 'aws'.`);
  if (!Number.isFinite(seed)) refuse('The option "seed" must be a number.');
  if (!(partitionBytes > 0)) refuse('The option "partitionBytes" must be a number above 0.');
  return new Hardships(seed, partitionBytes);
}
