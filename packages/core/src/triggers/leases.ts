import { randomUUID } from 'node:crypto';
import type { Item } from '../engine/attribute-value.ts';
import type { StateTable } from './state-table.ts';

export interface ShardAddress {
  readonly StreamArn: string;
  readonly ShardId: string;
}

export interface ShardState extends ShardAddress {
  readonly finished: boolean;
  /** Epoch milliseconds. */
  readonly heldUntil: number;
}

export function shardId({ StreamArn, ShardId }: ShardAddress): string {
  return `${StreamArn} ${ShardId}`;
}

/** What is recorded of each shard that a consumer has begun, by `shardId`. */
export async function shardStates(state: StateTable): Promise<Map<string, ShardState>> {
  const states = new Map<string, ShardState>();
  for await (const { sk, finished, heldUntil } of state.list('shard')) {
    const id = sk?.S as string;
    const [StreamArn, ShardId] = id.split(' ') as [string, string];
    states.set(id, { StreamArn, ShardId, finished: finished?.BOOL === true, heldUntil: Number(heldUntil?.N) });
  }
  return states;
}

/** The sole right to read a shard for a while. Every write tests it, so a consumer that stalled cannot move a checkpoint. */
export class Lease {
  readonly #holder = { S: randomUUID() };
  /** The sequence number of the last record that is finished with. */
  checkpoint: string | undefined;

  constructor(
    readonly state: StateTable,
    readonly shard: ShardAddress,
    readonly durationMs: number,
  ) {}

  async take(): Promise<boolean> {
    const item = await this.state.update('shard', shardId(this.shard), {
      UpdateExpression: 'SET holder = :holder, heldUntil = :until',
      ConditionExpression:
        'attribute_not_exists(finished) AND (attribute_not_exists(holder) OR holder = :holder OR heldUntil < :now)',
      ExpressionAttributeValues: { ':holder': this.#holder, ':now': { N: `${Date.now()}` }, ...this.#extended() },
    });
    this.checkpoint = item?.doneThrough?.S;
    return item !== undefined;
  }

  /** Like `advance` and `finish`, it says whether the lease is still ours. */
  renew(): Promise<boolean> {
    return this.#write('SET heldUntil = :until', this.#extended());
  }

  async advance(sequenceNumber: string): Promise<boolean> {
    const held = await this.#write('SET doneThrough = :number', { ':number': { S: sequenceNumber } });
    if (held) this.checkpoint = sequenceNumber;
    return held;
  }

  finish(): Promise<boolean> {
    return this.#write('SET finished = :yes', { ':yes': { BOOL: true } });
  }

  async release(): Promise<void> {
    await this.#write('REMOVE holder SET heldUntil = :never', { ':never': { N: '0' } });
  }

  #extended(): Item {
    return { ':until': { N: `${Date.now() + this.durationMs}` } };
  }

  async #write(UpdateExpression: string, values: Item): Promise<boolean> {
    const item = await this.state.update('shard', shardId(this.shard), {
      UpdateExpression,
      ConditionExpression: 'holder = :holder',
      ExpressionAttributeValues: { ':holder': this.#holder, ...values },
    });
    return item !== undefined;
  }
}
