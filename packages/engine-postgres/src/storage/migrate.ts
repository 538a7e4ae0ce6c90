import { KeyweaveError } from '@keyweave/core/errors';
import type pg from 'pg';
import { DISTRIBUTE, type Distribution, EQUIP, inspectDistribution } from './citus/distribute.ts';
import { initialSchema } from './migrations/001-initial-schema.ts';
import { tokensAndUsage } from './migrations/002-tokens-and-usage.ts';
import { changeLog } from './migrations/003-change-log.ts';
import { capacity } from './migrations/004-capacity.ts';
import { dataKeys } from './migrations/005-data-keys.ts';
import { copies } from './migrations/006-copies.ts';
import { primaryOnly } from './migrations/007-primary-only.ts';
import { shortPages } from './migrations/008-short-pages.ts';
import { type Columns, roundTrip, rowsAt, statement } from './round-trip.ts';

/** In order. A database's format version is the number of these that it has had. */
const MIGRATIONS = [initialSchema, tokensAndUsage, changeLog, capacity, dataKeys, copies, primaryOnly, shortPages];

const OLDEST_SERVER = 15;
const MIGRATION_LOCK = '1263992832, 0';

// These read the catalog's tables, since `to_regclass` can answer from a cache that a lock wait has outdated.
const INSPECT = statement(`
  select current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
    exists (select from pg_namespace where nspname = 'keyweave'),
    exists (select from pg_tables where schemaname = 'keyweave' and tablename = 'migrations'),
    exists (select from pg_extension where extname = 'citus')`);
const FORMAT_VERSION = statement('select coalesce(max(version), 0) from keyweave.migrations');

interface Found {
  readonly hasSchema: boolean;
  readonly format: number;
  /** Undefined without the Citus extension. */
  readonly distribution: Distribution | undefined;
}

async function inspect(client: pg.ClientBase): Promise<Found> {
  const [server, encoding, hasSchema, hasMigrations, hasCitus] = rowsAt(
    await roundTrip(client, [[INSPECT]], 'unnamed'),
    0,
  )[0] as Columns;
  if (Number(server) < OLDEST_SERVER) {
    throw incompatible(`Keyweave needs PostgreSQL ${OLDEST_SERVER} or newer, and this server is version ${server}.`);
  }
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    throw incompatible(`This database's encoding, ${encoding}, cannot hold all text. Create one with ENCODING 'UTF8'.`);
  }
  const format =
    hasMigrations === 't' ? Number(rowsAt(await roundTrip(client, [[FORMAT_VERSION]], 'unnamed'), 0)[0]?.[0]) : 0;
  if (format > MIGRATIONS.length) {
    throw incompatible(
      `This database has format version ${format}, and this Keyweave reads up to ${MIGRATIONS.length}. Upgrade Keyweave.`,
    );
  }
  return {
    hasSchema: hasSchema === 't',
    format,
    distribution: hasCitus === 't' ? await inspectDistribution(client) : undefined,
  };
}

function incompatible(message: string): KeyweaveError {
  return new KeyweaveError('IncompatibleDatabase', message);
}

/** Brings the schema up to date. Processes that race take turns; one that finds it current needs no right to create. */
export async function migrate(client: pg.ClientBase): Promise<{ distributed: boolean }> {
  const found = await inspect(client);
  if (found.format === MIGRATIONS.length && found.distribution !== 'unequipped')
    return { distributed: found.distribution === 'ready' };
  await client.query(`begin isolation level read committed; select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  const { hasSchema, format, distribution } = await inspect(client);
  if (!hasSchema) await client.query('create schema keyweave');
  for (const [position, sql] of MIGRATIONS.entries()) {
    if (position >= format) await client.query(`${sql}; insert into keyweave.migrations values (${position + 1})`);
  }
  const distributes = distribution === 'none' && format === 0;
  if (distributes) await client.query(DISTRIBUTE);
  const distributed = distributes || (distribution ?? 'none') !== 'none';
  if (distributed) await client.query(EQUIP);
  await client.query('commit');
  return { distributed };
}
