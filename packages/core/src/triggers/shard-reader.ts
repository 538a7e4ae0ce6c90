import type { Session } from '../client/session.ts';
import { isServiceError } from '../engine/service-error.ts';
import type { StreamRecord } from '../engine/stream-operations.ts';
import type { ShardAddress } from './leases.ts';

/** Reads a shard on from a sequence number, through iterators that expire. */
export class ShardReader {
  ended = false;
  #iterator: string | undefined;
  #after: string | undefined;

  constructor(
    readonly session: Session,
    readonly shard: ShardAddress,
    after: string | undefined,
    /** Told when the place to go on from has left the stream. */
    readonly onLost: () => void,
  ) {
    this.#after = after;
  }

  async read(Limit: number): Promise<StreamRecord[]> {
    for (;;) {
      try {
        this.#iterator ??= await this.#seek();
        const page = await this.session.sendRaw('GetRecords', { ShardIterator: this.#iterator, Limit }, true);
        this.#iterator = page.NextShardIterator;
        this.ended = !page.NextShardIterator;
        this.#after = page.Records.at(-1)?.dynamodb.SequenceNumber ?? this.#after;
        return page.Records;
      } catch (error) {
        const wasTrimmed = isServiceError(error, 'TrimmedDataAccessException');
        if (!wasTrimmed && !isServiceError(error, 'ExpiredIteratorException')) throw this.session.failure(error);
        this.#iterator = undefined;
        if (!wasTrimmed) continue;
        this.#after = undefined;
        this.onLost();
      }
    }
  }

  async #seek(): Promise<string> {
    const { StreamArn, ShardId } = this.shard;
    const position =
      this.#after === undefined
        ? ({ ShardIteratorType: 'TRIM_HORIZON' } as const)
        : ({ ShardIteratorType: 'AFTER_SEQUENCE_NUMBER', SequenceNumber: this.#after } as const);
    return (await this.session.sendRaw('GetShardIterator', { StreamArn, ShardId, ...position }, true)).ShardIterator;
  }
}
