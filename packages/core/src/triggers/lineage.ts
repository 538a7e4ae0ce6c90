import type { Session } from '../client/session.ts';
import { isServiceError } from '../engine/service-error.ts';
import type { Shard, StreamDescription } from '../engine/stream-operations.ts';
import { needsBothImages } from './change.ts';
import { type ShardAddress, shardId, shardStates } from './leases.ts';
import type { StateTable } from './state-table.ts';

export interface ReadableShard extends ShardAddress {
  /** Until when another consumer has it. */
  readonly heldUntil: number;
  /** It takes no more records. */
  readonly closed: boolean;
}

/** A stream that has expired has no shards. */
async function shardsOf(session: Session, StreamArn: string): Promise<Shard[]> {
  const shards: Shard[] = [];
  try {
    for (let start: object | undefined = {}; start; ) {
      const page: StreamDescription = (await session.sendRaw('DescribeStream', { StreamArn, ...start }, true))
        .StreamDescription;
      if (page.StreamViewType !== 'NEW_AND_OLD_IMAGES') throw needsBothImages(`A trigger on "${page.TableName}"`);
      shards.push(...page.Shards);
      start = page.LastEvaluatedShardId ? { ExclusiveStartShardId: page.LastEvaluatedShardId } : undefined;
    }
  } catch (error) {
    if (!isServiceError(error, 'ResourceNotFoundException')) throw session.failure(error);
  }
  return shards;
}

export async function latestStream({ session, source }: StateTable): Promise<string> {
  const { LatestStreamArn } = (await session.send('DescribeTable', { TableName: source.name })).Table;
  if (LatestStreamArn === undefined) throw needsBothImages(`A trigger on "${source.name}"`);
  return LatestStreamArn;
}

/**
 * The shards that can be read now without passing an earlier change of the same item: those whose parent is finished or
 * gone, in the oldest stream that was begun and has any left. `onLost` is told of a shard that expired unfinished.
 */
export async function readableShards(state: StateTable, onLost: () => void): Promise<ReadableShard[]> {
  const latest = await latestStream(state);
  const states = await shardStates(state);
  const earlier = new Set([...states.values()].map(({ StreamArn }) => StreamArn).filter((arn) => arn !== latest));
  for (const StreamArn of [...earlier, latest]) {
    const shards = await shardsOf(state.session, StreamArn);
    const listed = new Set(shards.map(({ ShardId }) => ShardId));
    for (const [id, each] of states) {
      if (each.StreamArn !== StreamArn || listed.has(each.ShardId)) continue;
      if (!each.finished) onLost();
      await state.delete('shard', id);
    }
    const unfinished = shards.filter(({ ShardId }) => !states.get(shardId({ StreamArn, ShardId }))?.finished);
    const waiting = new Set<string | undefined>(unfinished.map(({ ShardId }) => ShardId));
    if (unfinished.length === 0) continue;
    return unfinished
      .filter(({ ParentShardId }) => !waiting.has(ParentShardId))
      .map(({ ShardId, SequenceNumberRange }) => ({
        StreamArn,
        ShardId,
        heldUntil: states.get(shardId({ StreamArn, ShardId }))?.heldUntil ?? 0,
        closed: SequenceNumberRange.EndingSequenceNumber !== undefined,
      }));
  }
  return [];
}
