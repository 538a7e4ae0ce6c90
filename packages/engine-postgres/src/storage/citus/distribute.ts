import { KeyweaveError } from '@keyweave/core/errors';
import type pg from 'pg';
import { type Columns, roundTrip, rowsAt, statement } from '../round-trip.ts';
import { commits } from './commits.ts';
import { rows } from './rows.ts';

const INSPECT = statement(`
  select exists (select from pg_dist_local_group where groupid = 0),
    (select column_to_column_name(logicalrelid, partkey) from pg_dist_partition
      join pg_class on pg_class.oid = logicalrelid join pg_namespace on pg_namespace.oid = relnamespace
      where nspname = 'keyweave' and relname = 'items'),
    exists (select from pg_proc where proname = 'citus_put_rows')`);

/** `unequipped` is a distributed `items` without the functions that go with it, as an operator's own command leaves it. */
export type Distribution = 'none' | 'unequipped' | 'ready';

/** For a database that has the extension. */
export async function inspectDistribution(client: pg.ClientBase): Promise<Distribution> {
  const [isCoordinator, column, equipped] = rowsAt(await roundTrip(client, [[INSPECT]], 'unnamed'), 0)[0] as Columns;
  if (isCoordinator !== 't') throw unsupported('Connecting to a Citus worker', 'Name the coordinator.');
  if (column === null) return 'none';
  if (column !== 'partition')
    throw unsupported(`Distributing keyweave.items by ${column}`, 'Use the column partition.');
  return equipped === 't' ? 'ready' : 'unequipped';
}

function unsupported(what: string, advice: string): KeyweaveError {
  return new KeyweaveError('IncompatibleDatabase', `${what} is not supported. ${advice}`);
}

/** Only a new schema is distributed unasked: engines that already run would go on as if there were one snapshot. */
export const DISTRIBUTE = "select create_distributed_table('keyweave.items', 'partition', colocate_with => 'none')";

/** Follows the migrations, so a change to it needs one, if only an empty one. The workers need none of it. */
export const EQUIP = `set local citus.enable_ddl_propagation = off; ${commits}; ${rows}`;
