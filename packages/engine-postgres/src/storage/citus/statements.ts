import { MAX_BYTES, NEXT_ROWS, SWAP_ROWS } from '../conversion-store.ts';
import { COPY_BY_ID, READ_KEYSPACE } from '../copy-store.ts';
import { READ_RANGE } from '../reader.ts';
import { type Statement, statement } from '../round-trip.ts';
import { LOCK_BATCH, READ_ROWS } from '../row-statements.ts';
import { SWEEP } from '../token-store.ts';
import { DELETE_ROWS, PUT_ROWS } from '../write-batch.ts';

const LAST_PARTITION = "'ffffffff-ffff-ffff-ffff-ffffffffffff'";

const TEXTS: [Statement, string][] = [
  [LOCK_BATCH, "select keyweave.lock_batch($1, $2), set_config('keyweave.item_locks', $2::integer[]::text, true)"],
  [READ_ROWS, 'select * from keyweave.citus_read_rows($1, $2, $3)'],
  [PUT_ROWS, 'select keyweave.citus_put_rows($1, $2, $3, $4, $5)'],
  [DELETE_ROWS, 'select keyweave.citus_delete_rows($1, $2, $3)'],
  [READ_RANGE, 'select * from keyweave.citus_read_range($1, $2, $3, $4, $5, $6, $7, $8)'],
  [SWEEP, 'select keyweave.citus_sweep_tokens($1, $2, 2000)'],
  [SWAP_ROWS, 'select from keyweave.citus_swap_rows($1, $2, $3, $4, $5)'],
  [
    NEXT_ROWS,
    `select encode(uuid_send(row_partition), 'hex'), encode(row_sort, 'hex'), row_text
    from keyweave.citus_scan($1, $2, $3, ${LAST_PARTITION}, 1024, ${MAX_BYTES})`,
  ],
  [
    READ_KEYSPACE,
    `select encode(uuid_send(row_partition) || row_sort, 'hex'), row_size, row_text
    from keyweave.citus_scan($1, $2, $3, ${LAST_PARTITION}, $4, $5)`,
  ],
  // Each step of a copy starts here, and must see the rows of the steps before it.
  [COPY_BY_ID, `select *, keyweave.citus_settle() from (${COPY_BY_ID.text}) copy`],
];

/** What is sent to Citus in place of a statement. A twin has the same parameters and columns. */
export const TWINS: ReadonlyMap<Statement, Statement> = new Map(TEXTS.map(([plain, text]) => [plain, statement(text)]));
