import { KeyweaveError } from '@keyweave/core/errors';
import type { Row, RowAddress, TableVersion } from '../rows.ts';
import type { Writer } from '../writer.ts';

/** The rows as they all were at one moment. No snapshot covers several shards, so their locks hold them still. */
export async function readLocked(
  writer: Writer,
  tables: readonly TableVersion[],
  addresses: readonly RowAddress[],
): Promise<(Row | undefined)[]> {
  try {
    return await writer.write({ tables, addresses, bytes: 0, decide: (result) => ({ changes: [], result }) });
  } catch (error) {
    // The doubt is about the writes in the same batch. A read is always safe to repeat.
    if (!(error instanceof KeyweaveError) || error.code !== 'OutcomeUnknown') throw error;
    throw new KeyweaveError('Unavailable', 'The connection to a Citus node failed during a transactional read.');
  }
}
