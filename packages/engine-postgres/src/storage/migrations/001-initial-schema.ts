// Every access is by primary key. Without these, a plan made while the table was small outlives its growth.
export const BY_PRIMARY_KEY = `
  set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan`;

const takeUntilFull = (query: string): string => `
    for row_size, row_text in ${query} limit max_rows loop
      items := array_append(items, row_text);
      bytes := bytes + row_size;
      exit when bytes >= max_bytes;
    end loop;`;

export const initialSchema = `
create table keyweave.migrations (version integer primary key, applied_at timestamptz not null default now());

-- Numbers keyspaces and table versions. None is ever used twice.
create sequence keyweave.ids as integer;

create table keyweave.tables (
  name text collate "C" primary key,
  id integer not null unique,
  version integer not null unique,
  definition text not null
);

create table keyweave.items (
  keyspace integer not null,
  size integer not null,
  partition uuid not null,
  sort bytea not null,
  item text not null,
  primary key (keyspace, partition, sort)
) with (fillfactor = 85, toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05);

do $$ begin
  alter table keyweave.items alter column item set compression lz4;
exception when feature_not_supported then null;
end $$;

-- Unfinished work on a keyspace, and the position that it has reached.
create table keyweave.jobs (
  keyspace integer not null,
  kind text not null,
  table_name text not null,
  partition uuid not null default '00000000-0000-0000-0000-000000000000',
  sort bytea not null default '',
  primary key (keyspace, kind)
);

create function keyweave.guard_transaction() returns void language plpgsql as $$
declare
  ignored text;
begin
  ignored := set_config('lock_timeout', '20s', true);
  ignored := set_config('idle_in_transaction_session_timeout', '15s', true);
  if current_setting('synchronous_commit') = 'off' then
    ignored := set_config('synchronous_commit', 'on', true);
  end if;
end $$;

-- Both arrays come sorted, so that batches cannot deadlock.
create function keyweave.lock_batch(table_ids integer[], item_locks integer[]) returns void language plpgsql as $$
declare
  id integer;
  ignored text;
begin
  foreach id in array table_ids loop ignored := pg_advisory_xact_lock_shared(1263992833, id); end loop;
  foreach id in array item_locks loop ignored := pg_advisory_xact_lock(1263992834, id); end loop;
end $$;

create function keyweave.lock_table(table_id integer) returns void language plpgsql as $$
begin
  perform pg_advisory_xact_lock(1263992833, table_id);
end $$;

create function keyweave.live_versions(versions integer[]) returns setof integer
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  return query select version from keyweave.tables where version = any (versions);
end $$;

create function keyweave.read_rows(keyspaces integer[], partitions uuid[], sorts bytea[])
returns table (ordinal bigint, size integer, item text) language plpgsql stable ${BY_PRIMARY_KEY} as $$
begin
  return query
    select wanted.ordinal, stored.size, stored.item
    from unnest(keyspaces, partitions, sorts) with ordinality as wanted (keyspace, partition, sort, ordinal),
      lateral (
        select i.size, i.item from keyweave.items i
        where (i.keyspace, i.partition, i.sort) = (wanted.keyspace, wanted.partition, wanted.sort) limit 1
      ) stored;
end $$;

create function keyweave.delete_rows(keyspaces integer[], partitions uuid[], sorts bytea[])
returns void language plpgsql ${BY_PRIMARY_KEY} set enable_hashjoin = off set enable_mergejoin = off as $$
begin
  delete from keyweave.items i using unnest(keyspaces, partitions, sorts) as gone (keyspace, partition, sort)
  where (i.keyspace, i.partition, i.sort) = (gone.keyspace, gone.partition, gone.sort);
end $$;

-- A loop stops reading at the row that fills the page, which a running total in plain SQL would not.
create function keyweave.read_range(
  direction text, space integer, first_partition uuid, last_partition uuid, low bytea, high bytea,
  max_rows integer, max_bytes integer, out taken integer, out bytes integer, out page text
) language plpgsql stable ${BY_PRIMARY_KEY} set enable_sort = off as $$
declare
  row_size integer;
  row_text text;
  items text[] := '{}';
begin
  bytes := 0;
  if direction = 'ascending' then ${takeUntilFull(`
      select size, item from keyweave.items
      where keyspace = space and partition = first_partition and sort >= low and sort < high order by sort`)}
  elsif direction = 'descending' then ${takeUntilFull(`
      select size, item from keyweave.items
      where keyspace = space and partition = first_partition and sort >= low and sort < high order by sort desc`)}
  else ${takeUntilFull(`
      select size, item from keyweave.items
      where keyspace = space and (partition, sort) >= (first_partition, low) and partition <= last_partition
      order by partition, sort`)}
  end if;
  taken := cardinality(items);
  page := array_to_string(items, e',\\n');
end $$;

-- Deletes the next rows of a dropped keyspace.
create function keyweave.purge_rows(space integer, max_rows integer)
returns void language plpgsql ${BY_PRIMARY_KEY} as $$
declare
  job keyweave.jobs;
  stop record;
begin
  select * into job from keyweave.jobs where keyspace = space and kind = 'purge' for update;
  if not found then return; end if;
  select partition, sort into stop from keyweave.items
  where keyspace = space and (partition, sort) >= (job.partition, job.sort)
  order by partition, sort offset max_rows limit 1;
  if not found then
    delete from keyweave.items where keyspace = space and (partition, sort) >= (job.partition, job.sort);
    delete from keyweave.jobs where keyspace = space;
    return;
  end if;
  delete from keyweave.items
  where keyspace = space and (partition, sort) >= (job.partition, job.sort) and partition < stop.partition;
  delete from keyweave.items where keyspace = space and partition = stop.partition and sort < stop.sort
    and sort >= case when job.partition = stop.partition then job.sort else '' end;
  update keyweave.jobs set partition = stop.partition, sort = stop.sort where keyspace = space and kind = 'purge';
end $$`;
