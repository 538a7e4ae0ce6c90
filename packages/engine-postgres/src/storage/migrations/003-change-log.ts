const LOCK_LOG = 'perform pg_advisory_xact_lock(1263992840, log);';
const BY_INDEX = 'set enable_seqscan = off set enable_bitmapscan = off set jit = off';
/** Vacuumed by the number of dead rows, however few are alive, and without the lock that shrinking the file takes. */
const CHURNING = 'autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, vacuum_truncate = false';

// Times are epoch milliseconds from the engine's clock. A log has the id of its table, which it may outlive.
export const changeLog = `
create sequence keyweave.log_batch_ids as bigint;

-- What one write batch changed in one table, a line to a change. Large batches have several parts.
create table keyweave.log_parts (
  batch bigint not null,
  skipped integer not null,
  count integer not null,
  changes text not null,
  primary key (batch, skipped)
) with (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05);

do $$ begin
  alter table keyweave.log_parts alter column changes set compression lz4;
exception when feature_not_supported then
  alter table keyweave.log_parts alter column changes set storage external;
end $$;

-- Committed batches that have no position yet. "own" counts the changes that did not come from another Region.
create table keyweave.log_queue (
  table_id integer not null,
  batch bigint not null,
  count integer not null,
  own integer not null,
  made_at bigint not null,
  primary key (table_id, batch)
) with (${CHURNING});

-- A batch has the positions from stop - count up to but excluding stop. Times never fall as positions rise.
create table keyweave.log_batches (
  table_id integer not null,
  stop bigint not null,
  batch bigint not null,
  count integer not null,
  own integer not null,
  made_at bigint not null,
  primary key (table_id, stop)
) with (autovacuum_vacuum_scale_factor = 0.05);
create index on keyweave.log_batches (table_id, made_at, stop);

create table keyweave.logs (
  table_id integer primary key,
  head bigint not null default 1,
  made_at bigint not null default 0
) with (${CHURNING});

-- A hold keeps the changes from start to stop that are younger than keep_for. A null is no bound.
create table keyweave.log_holds (
  table_id integer not null,
  name text collate "C" not null,
  table_name text collate "C" not null,
  start bigint not null,
  stop bigint,
  stopped_at bigint,
  keep_for bigint,
  details text not null,
  primary key (table_id, name)
) with (${CHURNING});
create index on keyweave.log_holds (table_name, name);

-- The position that copying has reached is null once all that was there before the link has been sent.
create table keyweave.replica_links (
  table_id integer not null,
  region text not null,
  table_name text not null,
  copy_partition uuid,
  copy_sort bytea,
  writes bigint not null default 0,
  units bigint not null default 0,
  last_error text,
  primary key (table_id, region)
) with (${CHURNING});

create unlogged table keyweave.leases (
  name text collate "C" primary key,
  owner uuid not null,
  backend integer not null,
  expires_at timestamptz not null
) with (${CHURNING});

-- The id is drawn while the items are locked, so of two batches that share an item the later has the higher id.
create function keyweave.append_log(
  log integer, total integer, own_total integer, made bigint, skips integer[], counts integer[], texts text[]
) returns void language plpgsql as $$
declare
  id bigint := nextval('keyweave.log_batch_ids');
begin
  insert into keyweave.log_parts select id, * from unnest(skips, counts, texts);
  insert into keyweave.log_queue values (log, id, total, own_total, made);
end $$;

-- Gives positions to the batches that have committed. One that commits later gets later positions, so none is skipped.
create function keyweave.order_log(log integer) returns void language plpgsql ${BY_INDEX} as $$
declare
  state keyweave.logs;
begin
  if not exists (select from keyweave.log_queue where table_id = log) then return; end if;
  ${LOCK_LOG}
  select * into state from keyweave.logs where table_id = log;
  with taken as (delete from keyweave.log_queue where table_id = log returning *),
  placed as (
    insert into keyweave.log_batches
    select log, state.head + sum(count) over so_far, batch, count, own, greatest(state.made_at, max(made_at) over so_far)
    from taken window so_far as (order by batch)
    returning stop, made_at
  )
  update keyweave.logs set head = last.stop, made_at = last.made_at
  from (select * from placed order by stop desc limit 1) last where table_id = log;
end $$;

-- The first position whose time is not before the given one, or else the head.
create function keyweave.log_position_at(log integer, since bigint) returns bigint language plpgsql stable ${BY_INDEX} as $$
begin
  return coalesce(
    (select stop - count from keyweave.log_batches where table_id = log and made_at >= since order by made_at, stop limit 1),
    (select head from keyweave.logs where table_id = log)
  );
end $$;

create function keyweave.read_log(log integer, wanted bigint, max_changes integer, max_bytes integer)
returns table (start bigint, made bigint, lines text) language plpgsql stable ${BY_INDEX} set enable_sort = off as $$
declare
  placed record;
  part record;
  bytes integer := 0;
begin
  for placed in select * from keyweave.log_batches where table_id = log and stop > wanted order by stop loop
    for part in
      select * from keyweave.log_parts
      where batch = placed.batch and placed.stop - placed.count + skipped + count > wanted order by skipped
    loop
      start := placed.stop - placed.count + part.skipped;
      made := placed.made_at;
      lines := part.changes;
      return next;
      bytes := bytes + octet_length(part.changes);
      if bytes >= max_bytes or start + part.count - wanted >= max_changes then return; end if;
    end loop;
  end loop;
end $$;

-- Both are called under the table's exclusive lock, so that the head parts the writes before from those after.
create function keyweave.start_hold(log integer, hold text, owner text, keep bigint, facts text)
returns void language plpgsql as $$
begin
  ${LOCK_LOG}
  insert into keyweave.logs (table_id) values (log) on conflict do nothing;
  perform keyweave.order_log(log);
  insert into keyweave.log_holds select log, hold, owner, head, null, null, keep, facts from keyweave.logs where table_id = log;
end $$;

create function keyweave.stop_hold(log integer, hold text, moment bigint) returns void language plpgsql as $$
begin
  ${LOCK_LOG}
  perform keyweave.order_log(log);
  update keyweave.log_holds set stop = (select head from keyweave.logs where table_id = log), stopped_at = moment
  where table_id = log and name = hold and stop is null;
end $$;

-- Deletes the oldest batches that no hold keeps, and returns whether more may be due.
create function keyweave.trim_log(log integer, moment bigint, max_batches integer)
returns boolean language plpgsql ${BY_INDEX} set enable_hashjoin = off set enable_mergejoin = off as $$
declare
  horizon bigint;
  gone bigint[];
begin
  ${LOCK_LOG}
  perform keyweave.order_log(log);
  delete from keyweave.log_holds where table_id = log and stopped_at + keep_for < moment;
  select min(needed) into horizon from (
    select stop, case when keep_for is null then start
      else greatest(start, keyweave.log_position_at(log, moment - keep_for)) end as needed
    from keyweave.log_holds where table_id = log
  ) holds where stop is null or needed < stop;
  with deleted as (
    delete from keyweave.log_batches where table_id = log and stop = any (array(
      select stop from keyweave.log_batches
      where table_id = log and stop <= coalesce(horizon, 9223372036854775807) order by stop limit max_batches
    )) returning batch
  ) select array_agg(batch) into gone from deleted;
  delete from keyweave.log_parts where batch = any (gone);
  if cardinality(gone) = max_batches then return true; end if;
  delete from keyweave.logs where table_id = log and not exists (select from keyweave.log_holds where table_id = log);
  return false;
end $$`;
