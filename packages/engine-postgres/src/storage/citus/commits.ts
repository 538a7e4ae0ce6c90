// The coordinator commits first, and its workers after it. A worker that misses the second phase keeps the transaction
// prepared, and so unseen, until Citus recovers it. The coordinator's locks are gone by then; these functions stand in.

/** Citus can choose a shard only if it is given the parameters. One connection to a worker keeps locks and rows in one transaction. */
export const ROUTED = `
  set plan_cache_mode = force_custom_plan set jit = off set citus.max_adaptive_executor_pool_size = 1
  set citus.multi_shard_modify_mode = sequential set citus.enable_deadlock_prevention = off`;

/** One row, from no reading. A query that names one shard runs whole on its worker, with the functions that it calls. */
const ON_WORKER = '(select count(*) from keyweave.items where keyspace = -1 and partition = anchor) on_worker';

export const commits = `
create or replace function keyweave.citus_shard(anchor uuid) returns bigint language sql stable
return get_shard_id_for_distribution_column('keyweave.items', anchor);

-- Takes the batch's item locks again on each worker that has one of these partitions. A prepared transaction keeps them,
-- so no batch reads or replaces what an earlier one has yet to apply. Live batches have taken turns on the coordinator.
create or replace function keyweave.citus_claim(partitions uuid[]) returns void language plpgsql ${ROUTED} as $$
declare
  locks integer[] := nullif(current_setting('keyweave.item_locks', true), '');
  claimed integer[] := coalesce(nullif(current_setting('keyweave.claimed', true), ''), '{}');
  worker integer;
  anchor uuid;
begin
  for worker, anchor in
    select distinct on (groupid) groupid, each
    from (select each, keyweave.citus_shard(each) as shardid from unnest(partitions) each offset 0) wanted
      join pg_dist_placement using (shardid)
    where groupid <> all (claimed)
  loop
    perform set_config('lock_timeout', '20s', true), set_config('jit', 'off', true),
      set_config('enable_seqscan', 'off', true), set_config('enable_hashjoin', 'off', true),
      set_config('enable_mergejoin', 'off', true),
      case when current_setting('synchronous_commit') = 'off' then set_config('synchronous_commit', 'on', true) end,
      (select count(pg_advisory_xact_lock(1263992834, id)) from unnest(locks) id)
    from ${ON_WORKER};
    claimed := claimed || worker;
  end loop;
  perform set_config('keyweave.claimed', claimed::text, true);
  -- A warning is all that tells of a missed second phase.
  perform set_config('client_min_messages', 'warning', true) where current_setting('client_min_messages') = 'error';
end $$;

-- Returns once every worker shows all that the coordinator had committed at the call.
create or replace function keyweave.citus_settle() returns void language plpgsql ${ROUTED} as $$
declare
  give_up timestamptz := clock_timestamp() + interval '20 seconds';
  workers integer[] := array(
    select distinct groupid from pg_dist_shard join pg_dist_placement using (shardid)
    where logicalrelid = 'keyweave.items'::regclass);
  worker integer;
  anchor uuid;
  shard bigint;
  awaited text[];
begin
  for attempt in 1..1000000 loop
    anchor := md5(attempt::text);
    shard := keyweave.citus_shard(anchor);
    select groupid into worker from pg_dist_placement where shardid = shard;
    continue when worker <> all (workers);
    awaited := null;
    loop
      select array(
        select gid from pg_prepared_xact() where dbid = (select datid from pg_stat_get_activity(pg_backend_pid()))
          and starts_with(gid, 'citus_') and coalesce(gid = any (awaited), true)
      ) into awaited from ${ON_WORKER};
      exit when awaited = '{}';
      if clock_timestamp() > give_up then
        raise lock_not_available using message = 'a Citus worker has yet to finish an earlier transaction';
      end if;
      perform pg_sleep(0.005);
    end loop;
    workers := array_remove(workers, worker);
    if workers = '{}' then return; end if;
  end loop;
  raise feature_not_supported using message = 'a Citus worker that has only isolated partitions is not supported';
end $$;

create or replace function keyweave.citus_settle_first() returns trigger language plpgsql as $$
begin
  perform keyweave.citus_settle();
  return null;
end $$;

-- A backfill or a backup starts with a change to its table, and must then see every earlier write.
create or replace trigger citus_settle after update or delete on keyweave.tables
  for each row execute function keyweave.citus_settle_first();

-- A change gets its position, and so reaches a stream, only once its item can be read.
create or replace trigger citus_settle after update on keyweave.logs
  for each row execute function keyweave.citus_settle_first()`;
