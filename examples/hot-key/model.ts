import { defineTable } from 'keyweave';
import * as z from 'zod';

const schema = z.object({ stream: z.string(), frameId: z.int(), data: z.string() });

export const plain = defineTable('plain');
export const Frame = plain.entity('Frame', { schema, key: { pk: 'STREAM#{stream}', sk: '{frameId}' } });

export const sharded = defineTable('sharded');
export const ShardedFrame = sharded.entity('ShardedFrame', {
  schema,
  key: { pk: 'STREAM#{stream}', sk: '{frameId}', shards: 32 },
});
