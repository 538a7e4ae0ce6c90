// The twins of the migrations' functions on rows. Citus brings a query's whole answer to the coordinator before a loop
// sees its first row, so each query here stops by itself.
import { ROUTED } from './commits.ts';

const EACH_SHARD = `
  for shard in
    select array_agg(n) as ordinals, array_agg(k) as keyspaces, array_agg(p) as partitions, array_agg(s) as sorts
    from unnest(keyspaces, partitions, sorts) with ordinality as address (k, p, s, n) group by keyweave.citus_shard(p)`;

/** One statement on one shard, and so one snapshot, that goes from row to row until the page is full. */
const walk = (beyond: '>' | '<', order: 'asc' | 'desc'): string => `
    with recursive walk as (
      (select sort, item, 1 as rows_so_far, size as bytes_so_far from keyweave.items
        where keyspace = space and partition = first_partition and sort >= low and sort < high order by sort ${order} limit 1)
      union all
      select step.sort, step.item, rows_so_far + 1, bytes_so_far + step.size from walk, lateral (
        select sort, item, size from keyweave.items
        where keyspace = space and partition = first_partition
          and sort ${beyond} walk.sort and sort ${order === 'asc' ? '< high' : '>= low'} order by sort ${order} limit 1
      ) step where rows_so_far < max_rows and bytes_so_far < max_bytes
    )
    select count(*), coalesce(max(bytes_so_far), 0), coalesce(string_agg(item, e',\\n' order by rows_so_far), '')
    into taken, bytes, page from walk;`;

export const rows = `
create or replace function keyweave.citus_read_rows(keyspaces integer[], partitions uuid[], sorts bytea[])
returns table (ordinal bigint, size integer, item text) language plpgsql ${ROUTED} as $$
declare
  shard record;
begin
  if current_setting('keyweave.item_locks', true) <> '' then perform keyweave.citus_claim(partitions); end if;
  ${EACH_SHARD}
  loop
    return query
      select wanted.n, stored.size, stored.item
      from unnest(shard.ordinals, shard.keyspaces, shard.partitions, shard.sorts) as wanted (n, k, p, s), lateral (
        select i.size, i.item from keyweave.items i
        where (i.keyspace, i.partition, i.sort) = (wanted.k, wanted.p, wanted.s) and i.partition = any (shard.partitions) limit 1
      ) stored;
  end loop;
end $$;

-- Citus sends each shard its rows together, and always commits them in two phases.
create or replace function keyweave.citus_put_rows(
  keyspaces integer[], partitions uuid[], sorts bytea[], sizes integer[], texts text[]
) returns void language plpgsql ${ROUTED} as $$
begin
  perform keyweave.citus_claim(partitions);
  insert into keyweave.items (keyspace, partition, sort, size, item)
  select * from unnest(keyspaces, partitions, sorts, sizes, texts)
  on conflict (keyspace, partition, sort) do update set size = excluded.size, item = excluded.item;
end $$;

create or replace function keyweave.citus_delete_rows(keyspaces integer[], partitions uuid[], sorts bytea[])
returns void language plpgsql ${ROUTED} as $$
declare
  shard record;
begin
  perform keyweave.citus_claim(partitions);
  -- This asks for two phases. A delete on one worker would otherwise commit apart from the coordinator's change log.
  perform keyweave.citus_put_rows('{}', '{}', '{}', '{}', '{}');
  ${EACH_SHARD}
  loop
    delete from keyweave.items i using unnest(shard.keyspaces, shard.partitions, shard.sorts) as gone (k, p, s)
    where (i.keyspace, i.partition, i.sort) = (gone.k, gone.p, gone.s) and i.partition = any (shard.partitions);
  end loop;
end $$;

-- Rows in order, from all shards. It looks ahead at keys and sizes, and then fetches only the texts that fit.
create or replace function keyweave.citus_scan(
  space integer, first_partition uuid, low bytea, last_partition uuid, max_rows integer, max_bytes integer
) returns table (row_partition uuid, row_sort bytea, row_size integer, row_text text) language plpgsql ${ROUTED} as $$
declare
  taken integer := 0;
  bytes bigint := 0;
  wanted integer := least(max_rows, 256);
  ahead record;
  stop record;
  seen integer;
  expected bigint;
begin
  loop
    seen := 0;
    expected := bytes;
    for ahead in select partition, sort, size from keyweave.items
      where keyspace = space and (partition, sort) >= (first_partition, low) and partition <= last_partition
      order by partition, sort limit wanted
    loop
      stop := ahead;
      seen := seen + 1;
      expected := expected + ahead.size;
      exit when expected >= max_bytes;
    end loop;
    if seen = 0 then return; end if;
    for row_partition, row_sort, row_size, row_text in select partition, sort, size, item from keyweave.items
      where keyspace = space and (partition, sort) >= (first_partition, low)
        and (partition, sort) <= (stop.partition, stop.sort) and partition <= stop.partition
      order by partition, sort limit max_rows - taken
    loop
      return next;
      taken := taken + 1;
      bytes := bytes + row_size;
      if taken >= max_rows or bytes >= max_bytes then return; end if;
    end loop;
    if seen < wanted and expected < max_bytes then return; end if;
    first_partition := stop.partition;
    low := stop.sort || '\\x00'::bytea;
    wanted := least(max_rows - taken, 16 + (max_bytes - bytes) * taken / greatest(bytes, 1));
  end loop;
end $$;

create or replace function keyweave.citus_read_range(
  direction text, space integer, first_partition uuid, last_partition uuid, low bytea, high bytea,
  max_rows integer, max_bytes integer, out taken integer, out bytes integer, out page text
) language plpgsql ${ROUTED} as $$
begin
  if direction = 'ascending' then ${walk('>', 'asc')}
  elsif direction = 'descending' then ${walk('<', 'desc')}
  else
    select count(*), coalesce(sum(row_size), 0), coalesce(string_agg(row_text, e',\\n' order by ordinality), '')
    into taken, bytes, page
    from keyweave.citus_scan(space, first_partition, low, last_partition, max_rows, max_bytes) with ordinality;
  end if;
end $$;

-- Locks the rows that are unchanged and free, which Citus can do on one shard at a time, and then replaces them.
create or replace function keyweave.citus_swap_rows(
  keyspaces integer[], partitions uuid[], sorts bytea[], old_texts text[], new_texts text[]
) returns setof bigint language plpgsql ${ROUTED} as $$
declare
  shard record;
  expected text[];
  held record;
begin
  perform keyweave.citus_claim(partitions);
  ${EACH_SHARD}
  loop
    expected := array(select old_texts[n] from unnest(shard.ordinals) n);
    select array_agg(n) as ordinals, array_agg(k) as keyspaces, array_agg(p) as partitions, array_agg(s) as sorts,
      array_agg(stored.size) as sizes into held
    from unnest(shard.ordinals, shard.keyspaces, shard.partitions, shard.sorts, expected) as wanted (n, k, p, s, was), lateral (
      select i.size from keyweave.items i
      where (i.keyspace, i.partition, i.sort, i.item) = (k, p, s, was) and i.partition = any (shard.partitions)
      for update skip locked
    ) stored;
    perform keyweave.citus_put_rows(
      held.keyspaces, held.partitions, held.sorts, held.sizes, array(select new_texts[n] from unnest(held.ordinals) n));
    return query select unnest(held.ordinals);
  end loop;
end $$;

create or replace function keyweave.citus_sweep_tokens(start uuid, expired_below text, max_rows integer)
returns uuid language plpgsql ${ROUTED} as $$
declare
  stop uuid;
begin
  select partition into stop from keyweave.items where keyspace = 0 and partition >= start
  order by partition offset max_rows limit 1;
  delete from keyweave.items
  where keyspace = 0 and partition between start and coalesce(stop, 'ffffffff-ffff-ffff-ffff-ffffffffffff')
    and item collate "C" < expired_below;
  return stop;
end $$;

alter function keyweave.purge_rows ${ROUTED};
alter function keyweave.count_rows ${ROUTED};
alter function keyweave.usage_of ${ROUTED}`;
