

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA keyweave;

CREATE FUNCTION keyweave.advance_copy(copy integer, seen integer, new_state text, source integer, due bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  update keyweave.copies set revision = seen + 1, state = new_state, reads = source, due_at = due
  where id = copy and revision = seen;
  if not found then raise exception 'another process has changed this' using errcode = 'serialization_failure'; end if;
end $$;

CREATE FUNCTION keyweave.append_log(log integer, total integer, own_total integer, made bigint, skips integer[], counts integer[], texts text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  id bigint := nextval('keyweave.log_batch_ids');
begin
  insert into keyweave.log_parts select id, * from unnest(skips, counts, texts);
  insert into keyweave.log_queue values (log, id, total, own_total, made);
end $$;

CREATE FUNCTION keyweave.backdate_hold(log integer, hold text, since bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  update keyweave.log_holds set start = keyweave.log_position_at(log, since) where table_id = log and name = hold;
end $$;

CREATE FUNCTION keyweave.count_rows(space integer, max_rows integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_sort TO 'off'
    AS $$
declare
  job keyweave.jobs;
  next_row record;
  taken bigint := 0;
  total bigint := 0;
  finished boolean := true;
begin
  select * into job from keyweave.jobs where keyspace = space and kind = 'count' for update;
  if not found then return; end if;
  for next_row in select partition, sort, size from keyweave.items
    where keyspace = space and (partition, sort) >= (job.partition, job.sort) order by partition, sort limit max_rows + 1
  loop
    finished := taken < max_rows;
    exit when not finished;
    taken := taken + 1;
    total := total + next_row.size;
  end loop;
  insert into keyweave.usage as u (keyspace, running_items, running_bytes) values (space, taken, total)
  on conflict (keyspace) do update set running_items = u.running_items + taken, running_bytes = u.running_bytes + total;
  if finished then
    update keyweave.usage
    set items = running_items, bytes = running_bytes, counted_at = now(), running_items = 0, running_bytes = 0
    where keyspace = space;
    delete from keyweave.jobs where keyspace = space and kind = 'count';
  else
    update keyweave.jobs set partition = next_row.partition, sort = next_row.sort
    where keyspace = space and kind = 'count';
  end if;
end $$;

CREATE FUNCTION keyweave.delete_rows(keyspaces integer[], partitions uuid[], sorts bytea[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    AS $$
begin
  delete from keyweave.items i using unnest(keyspaces, partitions, sorts) as gone (keyspace, partition, sort)
  where (i.keyspace, i.partition, i.sort) = (gone.keyspace, gone.partition, gone.sort);
end $$;

CREATE FUNCTION keyweave.guard_transaction() RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  ignored text;
begin
  ignored := set_config('lock_timeout', '20s', true);
  ignored := set_config('idle_in_transaction_session_timeout', '15s', true);
  if current_setting('synchronous_commit') = 'off' then
    ignored := set_config('synchronous_commit', 'on', true);
  end if;
end $$;

CREATE FUNCTION keyweave.live_versions(versions integer[]) RETURNS SETOF integer
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
  if pg_is_in_recovery() then
    raise read_only_sql_transaction using message = 'this server is a standby, and Keyweave reads only from the primary';
  end if;
  return query select version from keyweave.tables where version = any (versions);
end $$;

CREATE FUNCTION keyweave.lock_batch(table_ids integer[], item_locks integer[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  id integer;
  ignored text;
begin
  foreach id in array table_ids loop ignored := pg_advisory_xact_lock_shared(1263992833, id); end loop;
  foreach id in array item_locks loop ignored := pg_advisory_xact_lock(1263992834, id); end loop;
end $$;

CREATE FUNCTION keyweave.lock_table(table_id integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform pg_advisory_xact_lock(1263992833, table_id);
end $$;

CREATE FUNCTION keyweave.log_position_at(log integer, since bigint) RETURNS bigint
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
begin
  return coalesce(
    (select stop - count from keyweave.log_batches where table_id = log and made_at >= since order by made_at, stop limit 1),
    (select head from keyweave.logs where table_id = log)
  );
end $$;

CREATE FUNCTION keyweave.order_log(log integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  state keyweave.logs;
begin
  if not exists (select from keyweave.log_queue where table_id = log) then return; end if;
  perform pg_advisory_xact_lock(1263992840, log);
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

CREATE FUNCTION keyweave.purge_rows(space integer, max_rows integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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
end $$;

CREATE FUNCTION keyweave.read_keyspace(space integer, first_partition uuid, low bytea, max_rows integer, max_bytes integer) RETURNS TABLE(place text, row_size integer, row_text text)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_sort TO 'off'
    AS $$
declare
  bytes integer := 0;
begin
  for place, row_size, row_text in
    select encode(uuid_send(partition) || sort, 'hex'), size, item from keyweave.items
    where keyspace = space and (partition, sort) >= (first_partition, low) order by partition, sort limit max_rows
  loop
    return next;
    bytes := bytes + octet_length(row_text);
    exit when bytes >= max_bytes;
  end loop;
end $$;

CREATE FUNCTION keyweave.read_log(log integer, wanted bigint, max_changes integer, max_bytes integer) RETURNS TABLE(start bigint, made bigint, lines text)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET enable_sort TO 'off'
    AS $$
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

CREATE FUNCTION keyweave.read_range(direction text, space integer, first_partition uuid, last_partition uuid, low bytea, high bytea, max_rows integer, max_bytes integer, OUT taken integer, OUT bytes integer, OUT page text) RETURNS record
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_sort TO 'off'
    AS $$
declare
  row_size integer;
  row_text text;
  items text[] := '{}';
begin
  bytes := 0;
  if direction = 'ascending' then 
    for row_size, row_text in 
      select size, item from keyweave.items
      where keyspace = space and partition = first_partition and sort >= low and sort < high order by sort limit max_rows loop
      items := array_append(items, row_text);
      bytes := bytes + row_size;
      exit when bytes >= max_bytes;
    end loop;
  elsif direction = 'descending' then 
    for row_size, row_text in 
      select size, item from keyweave.items
      where keyspace = space and partition = first_partition and sort >= low and sort < high order by sort desc limit max_rows loop
      items := array_append(items, row_text);
      bytes := bytes + row_size;
      exit when bytes >= max_bytes;
    end loop;
  else 
    for row_size, row_text in 
      select size, item from keyweave.items
      where keyspace = space and (partition, sort) >= (first_partition, low) and partition <= last_partition
      order by partition, sort limit max_rows loop
      items := array_append(items, row_text);
      bytes := bytes + row_size;
      exit when bytes >= max_bytes;
    end loop;
  end if;
  taken := cardinality(items);
  page := array_to_string(items, e',\n');
end $$;

CREATE FUNCTION keyweave.read_rows(keyspaces integer[], partitions uuid[], sorts bytea[]) RETURNS TABLE(ordinal bigint, size integer, item text)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
  return query
    select wanted.ordinal, stored.size, stored.item
    from unnest(keyspaces, partitions, sorts) with ordinality as wanted (keyspace, partition, sort, ordinal),
      lateral (
        select i.size, i.item from keyweave.items i
        where (i.keyspace, i.partition, i.sort) = (wanted.keyspace, wanted.partition, wanted.sort) limit 1
      ) stored;
end $$;

CREATE FUNCTION keyweave.require_copy(copy integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform from keyweave.copies where id = copy for share;
  if not found then raise exception 'another process has changed this' using errcode = 'serialization_failure'; end if;
end $$;

CREATE FUNCTION keyweave.require_table(table_id integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform keyweave.lock_batch(array[table_id], '{}');
  perform from keyweave.tables where id = table_id;
  if not found then raise exception 'another process has changed this' using errcode = 'serialization_failure'; end if;
end $$;

CREATE FUNCTION keyweave.start_hold(log integer, hold text, owner text, keep bigint, facts text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform pg_advisory_xact_lock(1263992840, log);
  insert into keyweave.logs (table_id) values (log) on conflict do nothing;
  perform keyweave.order_log(log);
  insert into keyweave.log_holds select log, hold, owner, head, null, null, keep, facts from keyweave.logs where table_id = log;
end $$;

CREATE FUNCTION keyweave.stop_hold(log integer, hold text, moment bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform pg_advisory_xact_lock(1263992840, log);
  perform keyweave.order_log(log);
  update keyweave.log_holds set stop = (select head from keyweave.logs where table_id = log), stopped_at = moment
  where table_id = log and name = hold and stop is null;
end $$;

CREATE FUNCTION keyweave.sweep_tokens(start uuid, expired_below text, max_rows integer) RETURNS uuid
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  stop uuid;
begin
  select partition into stop from keyweave.items where keyspace = 0 and partition >= start
  order by partition offset max_rows limit 1;
  delete from keyweave.items where keyspace = 0 and partition = any (array(
    select partition from keyweave.items
    where keyspace = 0 and partition between start and coalesce(stop, 'ffffffff-ffff-ffff-ffff-ffffffffffff')
      and item collate "C" < expired_below
    for update skip locked));
  return stop;
end $$;

CREATE FUNCTION keyweave.trim_log(log integer, moment bigint, max_batches integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    AS $$
declare
  horizon bigint;
  gone bigint[];
begin
  perform pg_advisory_xact_lock(1263992840, log);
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
end $$;

CREATE FUNCTION keyweave.usage_of(space integer, max_rows integer, max_age interval, OUT items bigint, OUT bytes bigint, OUT due boolean) RETURNS record
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  counted keyweave.usage;
begin
  select count(*), coalesce(sum(size), 0) into items, bytes
  from (select size from keyweave.items where keyspace = space limit max_rows) first_rows;
  due := items = max_rows;
  if not due then return; end if;
  select * into counted from keyweave.usage where keyspace = space;
  if counted.items >= max_rows then
    items := counted.items;
    bytes := counted.bytes;
    due := counted.counted_at < now() - max_age;
  end if;
end $$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE keyweave.buckets (
    keyspace integer NOT NULL,
    kind text NOT NULL,
    tokens double precision NOT NULL,
    at double precision NOT NULL,
    spender uuid NOT NULL,
    contested boolean NOT NULL
);

CREATE TABLE keyweave.copies (
    id integer NOT NULL,
    kind text NOT NULL,
    arn text NOT NULL COLLATE pg_catalog."C",
    table_name text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    revision integer NOT NULL,
    state text NOT NULL,
    reads integer,
    due_at bigint,
    token text,
    place text
);

CREATE TABLE keyweave.data_keys (
    id integer NOT NULL,
    requested text,
    master text NOT NULL,
    wrapped text NOT NULL
);

CREATE SEQUENCE keyweave.ids
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE keyweave.items (
    keyspace integer NOT NULL,
    size integer NOT NULL,
    partition uuid NOT NULL,
    sort bytea NOT NULL,
    item text NOT NULL
)
WITH (fillfactor='85', toast_tuple_target='8160', autovacuum_vacuum_scale_factor='0.05');
ALTER TABLE ONLY keyweave.items ALTER COLUMN item SET COMPRESSION lz4;

CREATE TABLE keyweave.jobs (
    keyspace integer NOT NULL,
    kind text NOT NULL,
    table_name text NOT NULL,
    partition uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
    sort bytea DEFAULT '\x'::bytea NOT NULL
);

CREATE UNLOGGED TABLE keyweave.leases (
    name text NOT NULL COLLATE pg_catalog."C",
    owner uuid NOT NULL,
    backend integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000', vacuum_truncate='false');

CREATE TABLE keyweave.ledger (
    keyspace integer NOT NULL,
    subject text NOT NULL,
    minute integer NOT NULL,
    label_hash bytea NOT NULL,
    label text NOT NULL,
    requests bigint NOT NULL,
    read_units double precision NOT NULL,
    write_units double precision NOT NULL,
    throttled_reads bigint NOT NULL,
    throttled_writes bigint NOT NULL
);

CREATE SEQUENCE keyweave.log_batch_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE keyweave.log_batches (
    table_id integer NOT NULL,
    stop bigint NOT NULL,
    batch bigint NOT NULL,
    count integer NOT NULL,
    own integer NOT NULL,
    made_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.05');

CREATE TABLE keyweave.log_holds (
    table_id integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    table_name text NOT NULL COLLATE pg_catalog."C",
    start bigint NOT NULL,
    stop bigint,
    stopped_at bigint,
    keep_for bigint,
    details text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000', vacuum_truncate='false');

CREATE TABLE keyweave.log_parts (
    batch bigint NOT NULL,
    skipped integer NOT NULL,
    count integer NOT NULL,
    changes text NOT NULL
)
WITH (toast_tuple_target='8160', autovacuum_vacuum_scale_factor='0.05');
ALTER TABLE ONLY keyweave.log_parts ALTER COLUMN changes SET COMPRESSION lz4;

CREATE TABLE keyweave.log_queue (
    table_id integer NOT NULL,
    batch bigint NOT NULL,
    count integer NOT NULL,
    own integer NOT NULL,
    made_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000', vacuum_truncate='false');

CREATE TABLE keyweave.logs (
    table_id integer NOT NULL,
    head bigint DEFAULT 1 NOT NULL,
    made_at bigint DEFAULT 0 NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000', vacuum_truncate='false');

CREATE TABLE keyweave.migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE keyweave.replica_links (
    table_id integer NOT NULL,
    region text NOT NULL,
    table_name text NOT NULL,
    copy_partition uuid,
    copy_sort bytea,
    writes bigint DEFAULT 0 NOT NULL,
    units bigint DEFAULT 0 NOT NULL,
    last_error text
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000', vacuum_truncate='false');

CREATE TABLE keyweave.scaling_activities (
    id bigint NOT NULL,
    table_id integer NOT NULL,
    at double precision NOT NULL,
    activity text NOT NULL
);

ALTER TABLE keyweave.scaling_activities ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME keyweave.scaling_activities_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE keyweave.scaling_policies (
    keyspace integer NOT NULL,
    kind text NOT NULL,
    table_id integer NOT NULL,
    min_capacity integer NOT NULL,
    max_capacity integer NOT NULL,
    target double precision NOT NULL,
    since double precision NOT NULL
);

CREATE TABLE keyweave.splits (
    keyspace integer NOT NULL,
    start bigint NOT NULL
);

CREATE TABLE keyweave.tables (
    name text NOT NULL COLLATE pg_catalog."C",
    id integer NOT NULL,
    version integer NOT NULL,
    definition text NOT NULL
);

CREATE TABLE keyweave.usage (
    keyspace integer NOT NULL,
    items bigint DEFAULT 0 NOT NULL,
    bytes bigint DEFAULT 0 NOT NULL,
    counted_at timestamp with time zone,
    running_items bigint DEFAULT 0 NOT NULL,
    running_bytes bigint DEFAULT 0 NOT NULL
);

INSERT INTO keyweave.copies VALUES (6, 'backup', 'arn:aws:dynamodb:local:000000000000:table/ledger/backup/01893456000000-a4fc1578', 'ledger', 1893456000000, 3, '{"stages":[],"source":{"id":4,"name":"ledger","definition":{"TableId":"b1e566bb-d5a4-4403-8fc7-23a85875f7b2","CreationDateTime":1799179265.633,"AttributeDefinitions":[{"AttributeName":"pk","AttributeType":"S"},{"AttributeName":"sk","AttributeType":"S"},{"AttributeName":"lsi1sk","AttributeType":"S"},{"AttributeName":"gsi1pk","AttributeType":"S"},{"AttributeName":"gsi1sk","AttributeType":"S"}],"KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"sk","KeyType":"RANGE"}],"BillingMode":"PAY_PER_REQUEST","DeletionProtectionEnabled":false,"Tags":[],"indexes":[{"IndexName":"lsi1","KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"lsi1sk","KeyType":"RANGE"}],"Projection":{"ProjectionType":"ALL"},"local":true,"keyspace":1},{"IndexName":"gsi1","KeySchema":[{"AttributeName":"gsi1pk","KeyType":"HASH"},{"AttributeName":"gsi1sk","KeyType":"RANGE"}],"Projection":{"ProjectionType":"ALL"},"local":false,"keyspace":2}],"stream":{"label":"2027-01-05T20:01:05.633","view":"NEW_AND_OLD_IMAGES","enabled":true},"encryption":{"dataKey":3,"masterKey":"arn:aws:kms:local:000000000000:key/c41c4e29c1fae515"},"recovery":{"days":35,"since":1893456000000}}},"target":{"id":6,"name":"ledger","definition":{"TableId":"b1e566bb-d5a4-4403-8fc7-23a85875f7b2","CreationDateTime":1799179265.633,"AttributeDefinitions":[{"AttributeName":"pk","AttributeType":"S"},{"AttributeName":"sk","AttributeType":"S"},{"AttributeName":"lsi1sk","AttributeType":"S"},{"AttributeName":"gsi1pk","AttributeType":"S"},{"AttributeName":"gsi1sk","AttributeType":"S"}],"KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"sk","KeyType":"RANGE"}],"BillingMode":"PAY_PER_REQUEST","DeletionProtectionEnabled":false,"Tags":[],"indexes":[{"IndexName":"lsi1","KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"lsi1sk","KeyType":"RANGE"}],"Projection":{"ProjectionType":"ALL"},"local":true,"keyspace":1},{"IndexName":"gsi1","KeySchema":[{"AttributeName":"gsi1pk","KeyType":"HASH"},{"AttributeName":"gsi1sk","KeyType":"RANGE"}],"Projection":{"ProjectionType":"ALL"},"local":false,"keyspace":2}],"stream":{"label":"2027-01-05T20:01:05.633","view":"NEW_AND_OLD_IMAGES","enabled":true},"encryption":{"dataKey":3,"masterKey":"arn:aws:kms:local:000000000000:key/c41c4e29c1fae515"},"recovery":{"days":35,"since":1893456000000}}},"items":11,"bytes":2784,"backupName":"sample","endedAt":1893456000000}', NULL, NULL, NULL, NULL);

INSERT INTO keyweave.data_keys VALUES (3, NULL, 'arn:aws:kms:local:000000000000:key/c41c4e29c1fae515', 'AYidTG2OgKfU5VyQZYovlp6lG4k8KAPu3KcLTZG0dCHcWmcskvKNLNypZ4cfDLdBCHE6e8SWWq2M0EQt2RyQR/IIpfX4');

INSERT INTO keyweave.items VALUES (4, 775, '6824de3f-b200-1ec6-3c69-ee130561fc25', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.Gm8/qRN2o/iifwQFG3ZIZiR3WdlSAnisuccsJdKnsg5Ws3K/gOr7vdr4Og5eQWs1QTj6ASoooAkLAOZLA5kFrEcVNcrRiu76H+/POdOX3jAx6Kt/4iUhoHAgL2iX0CEAHeUCSBBZG/G3KHFiLatUzn2dX6XJU4jgsmRUNWFkEsELt4Tq7Xqk89jHSANSKtC/MRJCNTscX3TYbwUj39uwFsZKH23uOIB4gYPLj48aDQtMh4BIogVWMbMGafpfobrfdxdkIhbt4SfYg1Xg6iL1W4j1XxTENhfH6FISgixW3larLwvYi66L2MSA/0rJs9QyhXVYNOLNu1oUiF8BQe3Si99nE3HfdDbkFG9ArARb62j2GuIfAEwbwzzPj6iciu7TZZiU9ziI19LQPL5pfJsfDbZtZ+OcZfHq6fMTwg4Ybe667Dftb6JQ8SvwQfoR0Jw7YB7IXZlQhE8sL0PGto+XN4vc5j74r/0qpTkuuStugVrihZmbQl5kqIe6v3OIFuaMNYdRj2sPXGDsVIHjtxnJBAio0UGOBLiu0FBgZ51PSvbrnCXTwjgIKZUZEDDCFf34A/xhjmh7owm3kQYcIykke3Fk2YD1AdX8r0ND2uBeO492dYwUSDHkqzhcNHMVONegTWTEORB3JKzKLfN2RPoze8AuAAWqBlb6K/3dJctZGqLYpWbQJk5yuWkQ4hDg2ixwrKVj9acoEZNUCOXY+zEnDkUd6gM1LE1yg2xcSHHzQdvwpckhIkm+vDEHPQUNKKOLm2id+ky5wEvQvVWCWqQvx+lXmN9T7khw17uUdwDkALdiBm1TocmTbfNilf++1YXaKKlXXQeUWH0taqeE6yvE3RMFUWnubiDmWvvQqDvDiizabLSZo2Nf+t+eIZpAcA79Jwtc8wbOn0YH76j8G9LG2pN543aoh5HZXwh0RLslel4vI6NJ7b/QVpA0m9iwE9HJcxk87ONqun6JEi6Y98//UwwXltzrPiyUKzP72+W28llLIuK3aZWh9V0fmKo3pFa+naMoM6JMsV+hfpie8yYxqzptLqWc2kqiK3K/rLFD0Mki4Ic4tfBYLl/IuWu7b+KzMcgjEHDwBOnKKl/D7eBrk9qFW99gWq+CkQZHCsEYsP1jMABk2A6NnhabdgRnrXhq3plSuOpCd4xQ3iZrNl/zq747EolW8zxxy7eREK1hNmC4OlfvSciddx0Eget1fEZrZow7BjMF70fJCuDKosiRhZvG95/YboUJJz8DKHKVwsjOtWTvc3xicqFXmJlVAGTaui+b2bANSqPCQ4STQMV74A==');
INSERT INTO keyweave.items VALUES (0, 191, '14e630d5-baa4-fd50-4545-e500cbe83665', '\x', '["2030-01-01T00:10:00.000Z","!3.wIq2MbMqnGZF.V7Ucc3X/frdTzlAtKO8IIEAjyi+z8ViXmoV289WqtfivLsy+jLqjwRGu79SlVDhOmU1CLAicB+G095LatOYTcxGDuZiApEaaR3VxPx3aSzhX6ziG9Omh5xx2+z4Q6SZdcmklHfJRWANCcW7R"]');
INSERT INTO keyweave.items VALUES (4, 251, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313936382d30312d30315430303a30303a30302e3030305a234e3437392e377e00', '!3.wIq2MbMqnGZF.io7vpJWYx+Yoy79XeheGesutmtmGErEq2t0Yl2r6ri6iB3Py74va/M8gNFhEnQSJVe4vAJ8v1tFgTBiJ82uQyPQgPaJYS+NX9vO07FmoTxiJWXZPb7QoBKZrke28LQlnoTIDKSrgvB1SJ84FV1p6ByJRqdEU7MVKb8VlWa7xPwx7z5Y6Vr4FObXm2p5rnR7dAOICm4pX3Z2tFnWF8lA667c9LcRSMFW3Dhabyc5nD8Xt0+uCxIyP0GyCmx3pAYxWq7Sca1zq59woJZkHT48jnlGrOWx+YH8vydeDj+qwQOjzfpcj2k4JpGhC9zoZKCoZGiU2W5Wh71SsmbUxFxqX9m5pgOsgRLRCraqHFmAbCiXn4CkHAdNKhH4235MWGEjX3ZpsRr5IE67P6jcK9lv+NNhPhuQyjcigepkirJe4RCDliBFBE8RVoL5UXu1U1otBbiV0d4r5wthBKVZLdEmpriUErXuJiw8lVo2CeR7INwz9K45hP6+7SCA2ovL2brkhqa2qA74MzEb9HyX0SVvmHCIOHAt13H+mdvHSGoQ1HY0i8StHOZwngbzQOwLgNHd3WCaM2WuB7niNDkcaM7lOWBr9+YoSXuI1o5sRLNMfAj8nNG+V2JvJTYsWD/Bnjmy56g3DLYJWyivPrDFZ6wtc++0FXUcJaNjH3QlP9+6r');
INSERT INTO keyweave.items VALUES (1, 251, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x4e3437382e387e00009427fcea667d046b33657646312f081e', '!3.wIq2MbMqnGZF.io7vpJWYx+Yoy79XeheGesutmtmGErEq2t0Yl2r6ri6iB3Py74va/M8gNFhEnQSJVe4vAJ8v1tFgTBiJ82uQyPQgPaJYS+NX9vO07FmoTxiJWXZPb7QoBKZrke28LQlnoTIDKSrgvB1SJ84FV1p6ByJRqdEU7MVKb8VlWa7xPwx7z5Y6Vr4FObXm2p5rnR7dAOICm4pX3Z2tFnWF8lA667c9LcRSMFW3Dhabyc5nD8Xt0+uCxIyP0GyCmx3pAYxWq7Sca1zq59woJZkHT48jnlGrOWx+YH8vydeDj+qwQOjzfpcj2k4JpGhC9zoZKCoZGiU2W5Wh71SsmbUxFxqX9m5pgOsgRLRCraqHFmAbCiXn4CkHAdNKhH4235MWGEjX3ZpsRr5IE67P6jcK9lv+NNhPhuQyjcigepkirJe4RCDliBFBE8RVoL5UXu1U1otBbiV0d4r5wthBKVZLdEmpriUErXuJiw8lVo2CeR7INwz9K45hP6+7SCA2ovL2brkhqa2qA74MzEb9HyX0SVvmHCIOHAt13H+mdvHSGoQ1HY0i8StHOZwngbzQOwLgNHd3WCaM2WuB7niNDkcaM7lOWBr9+YoSXuI1o5sRLNMfAj8nNG+V2JvJTYsWD/Bnjmy56g3DLYJWyivPrDFZ6wtc++0FXUcJaNjH3QlP9+6r');
INSERT INTO keyweave.items VALUES (2, 251, '050c4e08-a299-d29f-b6d2-55d40e7206fc', '\x6100009427fcea667d046b33657646312f081e', '!3.wIq2MbMqnGZF.io7vpJWYx+Yoy79XeheGesutmtmGErEq2t0Yl2r6ri6iB3Py74va/M8gNFhEnQSJVe4vAJ8v1tFgTBiJ82uQyPQgPaJYS+NX9vO07FmoTxiJWXZPb7QoBKZrke28LQlnoTIDKSrgvB1SJ84FV1p6ByJRqdEU7MVKb8VlWa7xPwx7z5Y6Vr4FObXm2p5rnR7dAOICm4pX3Z2tFnWF8lA667c9LcRSMFW3Dhabyc5nD8Xt0+uCxIyP0GyCmx3pAYxWq7Sca1zq59woJZkHT48jnlGrOWx+YH8vydeDj+qwQOjzfpcj2k4JpGhC9zoZKCoZGiU2W5Wh71SsmbUxFxqX9m5pgOsgRLRCraqHFmAbCiXn4CkHAdNKhH4235MWGEjX3ZpsRr5IE67P6jcK9lv+NNhPhuQyjcigepkirJe4RCDliBFBE8RVoL5UXu1U1otBbiV0d4r5wthBKVZLdEmpriUErXuJiw8lVo2CeR7INwz9K45hP6+7SCA2ovL2brkhqa2qA74MzEb9HyX0SVvmHCIOHAt13H+mdvHSGoQ1HY0i8StHOZwngbzQOwLgNHd3WCaM2WuB7niNDkcaM7lOWBr9+YoSXuI1o5sRLNMfAj8nNG+V2JvJTYsWD/Bnjmy56g3DLYJWyivPrDFZ6wtc++0FXUcJaNjH3QlP9+6r');
INSERT INTO keyweave.items VALUES (4, 152, 'ff091b43-374c-c2e5-4476-9f50e5a2fecb', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.V1tGgaCysODdBRw2IYyQ1m/41FdCmyzB7GredwSF/aPa0xATPuFcFkh/jZ+Oa7kR1/bka00J62XYz6f02bj6DRPnxMi1zGwqS2uHFS7hVv56Qq8IxPBUD46SfOHt21uhV1kSjTngFItku3VjQQYbT5Lh+UOvyPcM0NQPPtEnfTGnccz9YYkWna4LJKjCSKjIswkwDIf+5xxfI1Ivsw99rXgv3euxpAMgoG4t7h/cuzZ1Qs8UIJFnrT5/W5oam8JgV2GW/M2CVeK0nxz40Ir7y9ghLgHzDeZ8w5iuJag=');
INSERT INTO keyweave.items VALUES (0, 191, '0671598d-700b-a15a-77bc-b1b35f7b684f', '\x', '["2030-01-01T00:10:00.000Z","!3.wIq2MbMqnGZF.IvcP9P2FUNPu8aKyTMG6hSJK7/WE1D0FTD2xqTDHOqM2sz7GV54QjcRN+EMTTZG2ikYsHebPXozujk+UX4ueu1TNIkXuB6q8pwsTUhIHO0QhXbM2B5Pzx5tdL9jdBdCG/1hSMxMt6a2NUut1"]');
INSERT INTO keyweave.items VALUES (4, 257, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313936392d30312d30315430303a30303a30302e3030305a234e3437392e387e00', '!3.wIq2MbMqnGZF.MFYtqvyrBui4RwYmKD84t5HdF/5U/1i3V8ghVDPBdRo1npx92+Yjn1O1P1I0Xpl2kPSmmyHlcv3ZAQD8Tg0UEUsryO391TsZA7wI0eeUF5s5cKi8A9DrgJ6coNs/eyulS+fN+s6xH53CMFi9ZxpZ5UWfdk4wAWwt+Y4MfOW1fqyKIibFJdsOV0ObfXKQ6f3YxcMW+/mtbH6pfsAZmMsN1IewjvK288kMRTGBnpZoNYjXIRVwf7zGi525bzc7NgYYhIEmkvLRE/VUv3QzEz/K3t0tPPUuzpnOBqJI0vAYxgqJC/7W34lrSUudM2d4llFoYe2csBOxxiuqJk26tM6XzxvRuwtTdllGlVzUk1F7wp66mq1sl0PSnLBwtp2RtYPqLP9jRmj6aXtndDPJUgW8+lY23llNiTSw2Jc0i7l5jL6GBplTfL4UoNN7cpRh8xfNnYZo4vgaYQzv0KnNQ6Y/s22txs1O+WmKcBQ1zkWg16I0mtayATjSgu3OqTqQoYfBvt/D8m3MHRmWD4lYf6NgNPUB8TUEb9rfeXcyYSDaCusZ+R8l29axn2qdg12+bNa7Fx8U0yq+GEIrpaR+p+QZ4GqKIZu0a2ksdPJiqytsV/hh7yd5uGN1AMkjng33m9/sRbprF79tUuiabUqiG/DlpLo=');
INSERT INTO keyweave.items VALUES (1, 257, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x4e3530302e347e0000aad03d5eeb7ed46ac7f178f1da56ed45', '!3.wIq2MbMqnGZF.MFYtqvyrBui4RwYmKD84t5HdF/5U/1i3V8ghVDPBdRo1npx92+Yjn1O1P1I0Xpl2kPSmmyHlcv3ZAQD8Tg0UEUsryO391TsZA7wI0eeUF5s5cKi8A9DrgJ6coNs/eyulS+fN+s6xH53CMFi9ZxpZ5UWfdk4wAWwt+Y4MfOW1fqyKIibFJdsOV0ObfXKQ6f3YxcMW+/mtbH6pfsAZmMsN1IewjvK288kMRTGBnpZoNYjXIRVwf7zGi525bzc7NgYYhIEmkvLRE/VUv3QzEz/K3t0tPPUuzpnOBqJI0vAYxgqJC/7W34lrSUudM2d4llFoYe2csBOxxiuqJk26tM6XzxvRuwtTdllGlVzUk1F7wp66mq1sl0PSnLBwtp2RtYPqLP9jRmj6aXtndDPJUgW8+lY23llNiTSw2Jc0i7l5jL6GBplTfL4UoNN7cpRh8xfNnYZo4vgaYQzv0KnNQ6Y/s22txs1O+WmKcBQ1zkWg16I0mtayATjSgu3OqTqQoYfBvt/D8m3MHRmWD4lYf6NgNPUB8TUEb9rfeXcyYSDaCusZ+R8l29axn2qdg12+bNa7Fx8U0yq+GEIrpaR+p+QZ4GqKIZu0a2ksdPJiqytsV/hh7yd5uGN1AMkjng33m9/sRbprF79tUuiabUqiG/DlpLo=');
INSERT INTO keyweave.items VALUES (2, 257, '07b3df07-08bd-784a-3e34-a9068ad17e97', '\x61243230620000aad03d5eeb7ed46ac7f178f1da56ed45', '!3.wIq2MbMqnGZF.MFYtqvyrBui4RwYmKD84t5HdF/5U/1i3V8ghVDPBdRo1npx92+Yjn1O1P1I0Xpl2kPSmmyHlcv3ZAQD8Tg0UEUsryO391TsZA7wI0eeUF5s5cKi8A9DrgJ6coNs/eyulS+fN+s6xH53CMFi9ZxpZ5UWfdk4wAWwt+Y4MfOW1fqyKIibFJdsOV0ObfXKQ6f3YxcMW+/mtbH6pfsAZmMsN1IewjvK288kMRTGBnpZoNYjXIRVwf7zGi525bzc7NgYYhIEmkvLRE/VUv3QzEz/K3t0tPPUuzpnOBqJI0vAYxgqJC/7W34lrSUudM2d4llFoYe2csBOxxiuqJk26tM6XzxvRuwtTdllGlVzUk1F7wp66mq1sl0PSnLBwtp2RtYPqLP9jRmj6aXtndDPJUgW8+lY23llNiTSw2Jc0i7l5jL6GBplTfL4UoNN7cpRh8xfNnYZo4vgaYQzv0KnNQ6Y/s22txs1O+WmKcBQ1zkWg16I0mtayATjSgu3OqTqQoYfBvt/D8m3MHRmWD4lYf6NgNPUB8TUEb9rfeXcyYSDaCusZ+R8l29axn2qdg12+bNa7Fx8U0yq+GEIrpaR+p+QZ4GqKIZu0a2ksdPJiqytsV/hh7yd5uGN1AMkjng33m9/sRbprF79tUuiabUqiG/DlpLo=');
INSERT INTO keyweave.items VALUES (4, 152, 'ca06ee09-1bf2-c2e3-6682-59c1e765b3aa', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.4LvJS0A8uf8KgIBQhud+T0x4Yy746mt7v2wV+8sZ6ENnyn+U6RZQ3r8uvAeFZgbN6KQFuIedNOMthxSD6mMzIW8tYu+L/1XpciXCRUh1lhpwAVC9uNEaWW69iSDirquVRJqgg6JaQCDvNUPkhbIf8WGPaSTb0sWWE6PJCOWHIgONv4HDEHyqajVX58XmwlyailyysIp9xorvOEA1EGMUgv+bhBv689I1yBXrF8/uIChdUACWQzmsm6iPHVSu15uH633OIDcT4Vg8z1qTaF0Elf2cnz4liMqtHqxvDQM=');
INSERT INTO keyweave.items VALUES (0, 191, '6e2a895e-2bbd-d600-37ed-96ba4a3279c7', '\x', '["2030-01-01T00:10:00.000Z","!3.wIq2MbMqnGZF.v9uYOdq9mYKZ8eD53pCe9ANwCzjurPEu3OCPvNNc0JxY0X9p0zH1ia2wDidcz/fSuTcHsoVtpq58cp8cpTZX6YzdkZfFA9pJ2t101q29cjzPYqPKMDo8TnzeQD0K+DOFIcWBQ/tfPhKAZ7dJ"]');
INSERT INTO keyweave.items VALUES (4, 241, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313937302d30312d30315430303a30303a30302e3030305a234f00', '!3.wIq2MbMqnGZF.IQ9Egck2Xaj0nm72/48wkAkp9yiKkpwv/jSdawPa+FL7Z7pCMyP32nx63uW42Gc/fUTjZDMbAx+JvuEvgoHYNwzh9n5MZpVNaroyqelBpnF7g1syaZci1rc4elXKwMgwcV2f3Gigon/M9W+XGYj3GaOfv5Db3XugL/hPPYp70FpNpy9W65II/ET3B/MCN6mopBcb7pONgynJz2ITQco+xv4Pc+UpO4XvHYfb4wY9sJ8zio+jfQ3wel1/VQ/6OUPwhUZirmEaSz08rp6ng3yjZskAoDLGkJKDXRyOM/w9IBrWzEhnV4ChtNQd79cH3N+iMvhi1mq2GxQ36D1iig2ryGdh3C9gdfn7JeBLxQ2OqjWEZXEqI6FykIBb7qS9zcdeeGWMDCea1Y+xWaMJWSahqG54T1fOW9VYPxX2DrwtMae0CEPRt31lhnH2CbnUJrOJBG7BfV5iAUZZIO9E4TGkZaFfuevvZvPAs2TXzJBN1O7y7blewOCOAt8TMsbxcuEifAHSQ8i2T4Rdngf40k0ATBeWFLVZQnY8shiLjjOKIz50jQ+Du++MxEKHvJYQcD8c2PhxBgxI/lWS8swEErFkoy0VHW2RbF26i+SQ5mE=');
INSERT INTO keyweave.items VALUES (1, 241, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x4f000094bdbe513f6c24037a9419549edd89cc', '!3.wIq2MbMqnGZF.IQ9Egck2Xaj0nm72/48wkAkp9yiKkpwv/jSdawPa+FL7Z7pCMyP32nx63uW42Gc/fUTjZDMbAx+JvuEvgoHYNwzh9n5MZpVNaroyqelBpnF7g1syaZci1rc4elXKwMgwcV2f3Gigon/M9W+XGYj3GaOfv5Db3XugL/hPPYp70FpNpy9W65II/ET3B/MCN6mopBcb7pONgynJz2ITQco+xv4Pc+UpO4XvHYfb4wY9sJ8zio+jfQ3wel1/VQ/6OUPwhUZirmEaSz08rp6ng3yjZskAoDLGkJKDXRyOM/w9IBrWzEhnV4ChtNQd79cH3N+iMvhi1mq2GxQ36D1iig2ryGdh3C9gdfn7JeBLxQ2OqjWEZXEqI6FykIBb7qS9zcdeeGWMDCea1Y+xWaMJWSahqG54T1fOW9VYPxX2DrwtMae0CEPRt31lhnH2CbnUJrOJBG7BfV5iAUZZIO9E4TGkZaFfuevvZvPAs2TXzJBN1O7y7blewOCOAt8TMsbxcuEifAHSQ8i2T4Rdngf40k0ATBeWFLVZQnY8shiLjjOKIz50jQ+Du++MxEKHvJYQcD8c2PhxBgxI/lWS8swEErFkoy0VHW2RbF26i+SQ5mE=');
INSERT INTO keyweave.items VALUES (2, 241, '07b3df07-08bd-784a-3e34-a9068ad17e97', '\x6124323362000094bdbe513f6c24037a9419549edd89cc', '!3.wIq2MbMqnGZF.IQ9Egck2Xaj0nm72/48wkAkp9yiKkpwv/jSdawPa+FL7Z7pCMyP32nx63uW42Gc/fUTjZDMbAx+JvuEvgoHYNwzh9n5MZpVNaroyqelBpnF7g1syaZci1rc4elXKwMgwcV2f3Gigon/M9W+XGYj3GaOfv5Db3XugL/hPPYp70FpNpy9W65II/ET3B/MCN6mopBcb7pONgynJz2ITQco+xv4Pc+UpO4XvHYfb4wY9sJ8zio+jfQ3wel1/VQ/6OUPwhUZirmEaSz08rp6ng3yjZskAoDLGkJKDXRyOM/w9IBrWzEhnV4ChtNQd79cH3N+iMvhi1mq2GxQ36D1iig2ryGdh3C9gdfn7JeBLxQ2OqjWEZXEqI6FykIBb7qS9zcdeeGWMDCea1Y+xWaMJWSahqG54T1fOW9VYPxX2DrwtMae0CEPRt31lhnH2CbnUJrOJBG7BfV5iAUZZIO9E4TGkZaFfuevvZvPAs2TXzJBN1O7y7blewOCOAt8TMsbxcuEifAHSQ8i2T4Rdngf40k0ATBeWFLVZQnY8shiLjjOKIz50jQ+Du++MxEKHvJYQcD8c2PhxBgxI/lWS8swEErFkoy0VHW2RbF26i+SQ5mE=');
INSERT INTO keyweave.items VALUES (4, 146, '0a596ac2-cccb-e990-9a64-b33773fb1666', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.sJhLdIqzQKiNf6oLQkeaEJywRyYDcMzfINGd7Pubqw+iGzKDnJ955HW+isVuNe2WYNeeJQzduUuS/honFMwoMUUMhmsB4oh0u6iuTvVSR4uVKBBaeB7La2pfm8Uq6V4E8OiPMnb4iKfS1bGop6CjiqAEJVGWzg71U9hiQi1tMdKUcb2RS4f2liflxnm/PDUVXRPLe7ww6aYP/lEG9X4SJmB+phOBudVTaqou6YOXkximXM6XP/6gZCFkAsbHGJvWypDiqfF5r6Oxqr19nQmJaznAiatkIPw=');
INSERT INTO keyweave.items VALUES (0, 191, '3eae2f4a-27d7-141b-8098-90cf0eaa08de', '\x', '["2030-01-01T00:10:00.000Z","!3.wIq2MbMqnGZF.MyQo6RAxfBAUP/posxluOB/qN0wwI4GK7M1eJkzLjJrpgQWhL8QBy1NcIa7ORzleegMqmP55wN3zjHwSBHO/QBNq1pp99xHPer/yKOMSpuOsqrzsAHVuw0TwKxUrOCIMYs+x27MArt9wbS/5"]');
INSERT INTO keyweave.items VALUES (4, 249, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313937312d30312d30315430303a30303a30302e3030305a23503532302e3100', '!3.wIq2MbMqnGZF.l5JApiSGsyXVbo0mqfRTC6CtXd9jyDvpFIP2NWm0MiRmkOBzZnI8x+e2r/hqZUtqFePpIWOR+cY3RdFwPLG1TE1pTPK3qYCyc8zM0avRQbAYrAc6o9niAqKZkjnOperFBhDr3I+m9YrGiq2eJPpH2cGLSFnis+I5R9y9emjZXjU/SRAIm75qtgx/7VSECWxl0iyhxfRHs6XK3w9QRAy3/qMrQaYzEY1POVpZ+d72j1yk5nbcHnmN0eqqNi047ibcqLHWo4dLk65wqsWbuL0Nu7W+yXxkiETSFv6aQl18mNZHSR57hP7ZKTAb2a5Z/PXAhNG3MPazgRm1utqbOCfPEKiARdoCVRxSLh4wafg9pbMEEWf/YhbyUJp2sT74qbsPjLqTXltAmxiZPYt45/TqDQOYeOE0mZEwIHRohhh631+8Ak8Zk0j/9Ii/KDne7bwXMyOrLj5inE+NDs1/7SovhfqBpmBLyQS8H4OsdPVY6rgGl52m4iusn0zqyrgIj0I+qZ7BwoJmq1arUndkdpmxaVzo2j4zwQEsnS8LDpwVszGhefnRiVzHBIO89Y5NMs7ujyG9d5IwvR9WNR18ZdLE2/nE2j4T8/NozM8uiXjuRlYc4IdrYd/nnqD9vPGlL6EFNZZPfu2+9jhfyCDMcLv3');
INSERT INTO keyweave.items VALUES (1, 249, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x503439332e31000018d55cf8e0dd9f4a72ec9343d98cb7b7', '!3.wIq2MbMqnGZF.l5JApiSGsyXVbo0mqfRTC6CtXd9jyDvpFIP2NWm0MiRmkOBzZnI8x+e2r/hqZUtqFePpIWOR+cY3RdFwPLG1TE1pTPK3qYCyc8zM0avRQbAYrAc6o9niAqKZkjnOperFBhDr3I+m9YrGiq2eJPpH2cGLSFnis+I5R9y9emjZXjU/SRAIm75qtgx/7VSECWxl0iyhxfRHs6XK3w9QRAy3/qMrQaYzEY1POVpZ+d72j1yk5nbcHnmN0eqqNi047ibcqLHWo4dLk65wqsWbuL0Nu7W+yXxkiETSFv6aQl18mNZHSR57hP7ZKTAb2a5Z/PXAhNG3MPazgRm1utqbOCfPEKiARdoCVRxSLh4wafg9pbMEEWf/YhbyUJp2sT74qbsPjLqTXltAmxiZPYt45/TqDQOYeOE0mZEwIHRohhh631+8Ak8Zk0j/9Ii/KDne7bwXMyOrLj5inE+NDs1/7SovhfqBpmBLyQS8H4OsdPVY6rgGl52m4iusn0zqyrgIj0I+qZ7BwoJmq1arUndkdpmxaVzo2j4zwQEsnS8LDpwVszGhefnRiVzHBIO89Y5NMs7ujyG9d5IwvR9WNR18ZdLE2/nE2j4T8/NozM8uiXjuRlYc4IdrYd/nnqD9vPGlL6EFNZZPfu2+9jhfyCDMcLv3');
INSERT INTO keyweave.items VALUES (6, 146, '0a596ac2-cccb-e990-9a64-b33773fb1666', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.WtwKf7ZosUN/2gR9wD5tCgX+A2H9NmEQ/aB5rLzCRxY436quclo7spdKngiIHnh2ULnE4NBznEUk71GRy7r8S4/bkBtXQuxpVqUGPjFXnAGdg+N9OtXmr3ECQqhI+g0hUNt9sYbilasJSdlKX3gm7LuJG5SNkrL6Hpz58bAGT4KYAFDXkWZ5cp+7EW6/+Bn4k3YwA9Qg8TBWbtdtLpj+M4BJgKswHpQgMuXvRLkeWbFur3vwB8B6QeBQXf/ixSUq4uu9uf1w994MhXZPgr/dWq8N74vWsS8=');
INSERT INTO keyweave.items VALUES (2, 249, '5595031c-692a-ca17-0ce6-4db0e725d5d4', '\xc3a9000018d55cf8e0dd9f4a72ec9343d98cb7b7', '!3.wIq2MbMqnGZF.l5JApiSGsyXVbo0mqfRTC6CtXd9jyDvpFIP2NWm0MiRmkOBzZnI8x+e2r/hqZUtqFePpIWOR+cY3RdFwPLG1TE1pTPK3qYCyc8zM0avRQbAYrAc6o9niAqKZkjnOperFBhDr3I+m9YrGiq2eJPpH2cGLSFnis+I5R9y9emjZXjU/SRAIm75qtgx/7VSECWxl0iyhxfRHs6XK3w9QRAy3/qMrQaYzEY1POVpZ+d72j1yk5nbcHnmN0eqqNi047ibcqLHWo4dLk65wqsWbuL0Nu7W+yXxkiETSFv6aQl18mNZHSR57hP7ZKTAb2a5Z/PXAhNG3MPazgRm1utqbOCfPEKiARdoCVRxSLh4wafg9pbMEEWf/YhbyUJp2sT74qbsPjLqTXltAmxiZPYt45/TqDQOYeOE0mZEwIHRohhh631+8Ak8Zk0j/9Ii/KDne7bwXMyOrLj5inE+NDs1/7SovhfqBpmBLyQS8H4OsdPVY6rgGl52m4iusn0zqyrgIj0I+qZ7BwoJmq1arUndkdpmxaVzo2j4zwQEsnS8LDpwVszGhefnRiVzHBIO89Y5NMs7ujyG9d5IwvR9WNR18ZdLE2/nE2j4T8/NozM8uiXjuRlYc4IdrYd/nnqD9vPGlL6EFNZZPfu2+9jhfyCDMcLv3');
INSERT INTO keyweave.items VALUES (4, 151, 'af8c3ca5-6eab-66e1-89fc-fae130573417', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.mOt+eVxijCQTzGhwTT11spl0N/QP6tDpPQlGbhZRle/xv7stkno7n2myXEZVGQML+VTB2cTGZ7dRmSq4eQ2ZixW9cY8gNbMNWsnLj46ObMdO7WrjEXxq2AqMOV8T2KlN/OYoFRrmoolan14/6P3E8PKn6+OYTsSdlNOVAWLo5/2fLpdsLpE2DRH7X6WKZHpNhGlsR0P0gbGrtNxoPTXCBFJgdXaYStM59gRuFg5Ly2S3+41q9Usz4OeNYwHUQXCBL3l+TbgYX59WiVs2mSz2hHCE5VboWCpiIYRjqQ==');
INSERT INTO keyweave.items VALUES (0, 191, 'c7d974d4-0250-74e1-23a6-16a027d758b2', '\x', '["2030-01-01T00:10:00.000Z","!3.wIq2MbMqnGZF.vEPbq+vlVS7dudU3gmb3TAwAlSfVY7nyqthty8F51UGGEm2Ld91pyiNrOrtjQagFz6oaQk02rDtttKnM2GQ3rFNJdrVjBpO7CBpUCvQdezO7nJJLQE+CvD8a9p8P/dXAK8JCSNKCYB2VFQs+"]');
INSERT INTO keyweave.items VALUES (4, 259, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313937322d30312d30315430303a30303a30302e3030305a23503532302e3200', '!3.wIq2MbMqnGZF.Z82IqG6tJ4he/pQ00u7rAwFLxqVrpo9anC+U4N8HmEQ2WFFrPMTNzH0GGB8YfSIyxu9frvSZ+oquNISr/QG5J+/s6JJXe3Ewv6Epe5edy++MJrN3yk59dZ7aUiZlBEYmWEs1OGh1Jw1lp7CLTONWpExK75ZaOydG6xAA8z079L9m1iXoO+KPXz6X12yI73OVn2H6Ls0F354Exg2hiVh2H0BMhhzdWQyq4YBEQ/Wng5G+nZebuI5Wll3UgklUeg56Vn9SFxJ3ZuZga6gfolUxm4SIM9pzxVxfANmCDdJ8ULnkYiAD9rKuEWc8sO8GwDVXoKyjnv4CAXwitQcvUObqgUGdjr1zG//6uVUCQDV2UUPy3PCPGajRafyT9goBM9vZTnw2iluJmm1QKhigH4F6uQTxkAtZDcz7Z/npm/rIE+LzgsSEZEYwPgvzNkXERQTwluyoqMTE4EWHXgyFHS3+K1eVYtQRWmFc4xYZJ1UlV2y/wc6Yv2StfaBMLjTRTVnuHiiOrHI3X1MOTlA6xPP4PYTxM9uWw09lNx6Kj0qmvSpBsvKNrqNU/7G3TJBAmU3jMZPFL1NN4pSvdJpVw1E5gAPNP3unfditB8/fiQ8w/WqoWWrkx2rDOv5C3hiCmQFBD1UZjMmmAJWvgy4VZvO9CTK5b9k=');
INSERT INTO keyweave.items VALUES (1, 259, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x503530322e313432323300005d466825a0a4313b3ded9b337f5c5f6f', '!3.wIq2MbMqnGZF.Z82IqG6tJ4he/pQ00u7rAwFLxqVrpo9anC+U4N8HmEQ2WFFrPMTNzH0GGB8YfSIyxu9frvSZ+oquNISr/QG5J+/s6JJXe3Ewv6Epe5edy++MJrN3yk59dZ7aUiZlBEYmWEs1OGh1Jw1lp7CLTONWpExK75ZaOydG6xAA8z079L9m1iXoO+KPXz6X12yI73OVn2H6Ls0F354Exg2hiVh2H0BMhhzdWQyq4YBEQ/Wng5G+nZebuI5Wll3UgklUeg56Vn9SFxJ3ZuZga6gfolUxm4SIM9pzxVxfANmCDdJ8ULnkYiAD9rKuEWc8sO8GwDVXoKyjnv4CAXwitQcvUObqgUGdjr1zG//6uVUCQDV2UUPy3PCPGajRafyT9goBM9vZTnw2iluJmm1QKhigH4F6uQTxkAtZDcz7Z/npm/rIE+LzgsSEZEYwPgvzNkXERQTwluyoqMTE4EWHXgyFHS3+K1eVYtQRWmFc4xYZJ1UlV2y/wc6Yv2StfaBMLjTRTVnuHiiOrHI3X1MOTlA6xPP4PYTxM9uWw09lNx6Kj0qmvSpBsvKNrqNU/7G3TJBAmU3jMZPFL1NN4pSvdJpVw1E5gAPNP3unfditB8/fiQ8w/WqoWWrkx2rDOv5C3hiCmQFBD1UZjMmmAJWvgy4VZvO9CTK5b9k=');
INSERT INTO keyweave.items VALUES (2, 259, '050c4e08-a299-d29f-b6d2-55d40e7206fc', '\xf09f988000005d466825a0a4313b3ded9b337f5c5f6f', '!3.wIq2MbMqnGZF.Z82IqG6tJ4he/pQ00u7rAwFLxqVrpo9anC+U4N8HmEQ2WFFrPMTNzH0GGB8YfSIyxu9frvSZ+oquNISr/QG5J+/s6JJXe3Ewv6Epe5edy++MJrN3yk59dZ7aUiZlBEYmWEs1OGh1Jw1lp7CLTONWpExK75ZaOydG6xAA8z079L9m1iXoO+KPXz6X12yI73OVn2H6Ls0F354Exg2hiVh2H0BMhhzdWQyq4YBEQ/Wng5G+nZebuI5Wll3UgklUeg56Vn9SFxJ3ZuZga6gfolUxm4SIM9pzxVxfANmCDdJ8ULnkYiAD9rKuEWc8sO8GwDVXoKyjnv4CAXwitQcvUObqgUGdjr1zG//6uVUCQDV2UUPy3PCPGajRafyT9goBM9vZTnw2iluJmm1QKhigH4F6uQTxkAtZDcz7Z/npm/rIE+LzgsSEZEYwPgvzNkXERQTwluyoqMTE4EWHXgyFHS3+K1eVYtQRWmFc4xYZJ1UlV2y/wc6Yv2StfaBMLjTRTVnuHiiOrHI3X1MOTlA6xPP4PYTxM9uWw09lNx6Kj0qmvSpBsvKNrqNU/7G3TJBAmU3jMZPFL1NN4pSvdJpVw1E5gAPNP3unfditB8/fiQ8w/WqoWWrkx2rDOv5C3hiCmQFBD1UZjMmmAJWvgy4VZvO9CTK5b9k=');
INSERT INTO keyweave.items VALUES (4, 151, '551ed348-c701-d658-2743-49bc31b91ae1', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.86SAwp1DQJ8S+LuMHO6/pMkqas8ea8JhtqzBJCFm1UfMv6+b1bp9hBxHhfwP41+R39RSROn9etyRdIiR6lmbCdZhN1u2TrJeOmBbb4s13PNjZJ5Zsr1duo9d4YjJrQrWgF3gSeUbRHO+RxUFIFbFfZvo1JDGfVhYcxN+gxB3UlPa67RcliromrYn3vMtTsYFPpnFJTKsnQhF8KvHvXOqF1jo+k9SP8Tc2bdl9IUD99wlooSYklswG/771CHy8QuwhcV/AVJCrGX7R67GOXBOKIdbE6Lm6iogQTdWmw==');
INSERT INTO keyweave.items VALUES (6, 251, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313936382d30312d30315430303a30303a30302e3030305a234e3437392e377e00', '!3.wIq2MbMqnGZF.VU4ENVVwNvx+LbL7EwVV6tUtGtMDLx0Ig3o7hRDDBqrRHdbf5ZTxnwRidVz7UZCYhRUVNMWk3t6scUlErOL1hH+u6fkEVBu788F894qT6kaSy3w4dToYE+V8IPEKeLU80OKwJi4g1ihxinr9N22t7Pk4uFcWkzpi0YBUt/T4+yGZ+IOMBkW0oHPgtxt2sJ9LKVOeZ1KFr/uLlRWMsAabPo0jj2YjQm35gV0TmT3RHqOGoSpsM5/NCa8an72Eo7zGOuwNXLWi/LYukdjitsglYWkNba6p9XdX5gEMYElCxLvwYUKn/qZXwj+vHsBr8cbAmNrQnlabr5P5laaL5Ck15/eKpZunnGSFRqaNkVkyvUgyhx/TJn1vZuCOYtPnT3hdNowX8NkXVTr2tMAfypNzXzIxk87HVBk15lFOAJ6nCymNVTIWf4vDvOKw+JTLqImnRpMg85+0PpWNZ9txa/QMfXeHOv2TA836NUR09wTNifkdmYjHCsXj238Y+0tWQrxTrcLX/naQtkFN1Dc+AlXCWljB24Hniwx/LUO1Y99KwdLWL4s8l1Ctv2MWrhrZABWWbg4Mn8KkSFLMk+NOeI9s37zG0FfoY1vUEciGZWgcVIqJ0ZIO8PA/H9qQFaVEmaOeXzwmvGOtnVLYXAjD0XtbD8jtVfyTbxq4oDzIYXIz');
INSERT INTO keyweave.items VALUES (6, 257, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313936392d30312d30315430303a30303a30302e3030305a234e3437392e387e00', '!3.wIq2MbMqnGZF.MxMofCCVfq2EKNUL8ifbZ/dqMZZzZ34xwf0JL98u87EA8BeReV8MrYE9cPH8ZAW5mN6l2LK97plMlVUoiyMKH22cXOZhF4ty8m9lCboCpavcpEuGb1dAhS69bzi23Sq/12+bTxoHYV1CxdNSPqAcxPdxMBVJgLKtpFbVXS4ncB1/wPtnAM4Uuhw5vwfxkJdgShPla47SKk8m+zI5j3vIEINyhGxdBr/72ZXoIvSdtlCcF4OaB5Gs6NE/fmIbc2lm3yzUfySa7gHzsaR+Nl+22NagfejnvwmbC6z3Wk7YE2OVKRIPtF8v2n6ffLei42u+0DBdzvJ1Oed48B3VTPhUTL7FRmM5jNCixfMIFKqv8S22d8B+1+TRd+S462K/iV6GxhK3buf3M58Lt93Katu0PE4VuWJkE3P36+f1Am++m9iIrqVrBUGW9dTzwJu+UCF7oslV1RiAbBCPvfIND6G3pCEZrK5budwahru5qvghkZzBBqIINr1sLYy2sgrb7E3D/oUViusxZy06gkRMK88GJXRDPC7C99X9WrTX5QbIatvT9/YKG5Ar8ZU879xixfh3vIDzZey4Bzdv1e72UbqujzfbJq8P/QbiTdxt51x9XcewO5+nCIeNxq1rlNIhUuEq+drAE+YepkP+fVUd5KZK3to=');
INSERT INTO keyweave.items VALUES (6, 241, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313937302d30312d30315430303a30303a30302e3030305a234f00', '!3.wIq2MbMqnGZF.KXyXIzDPRjz4owk13ipTOUiFT0vLG6vUj1N3GPzR4hTcsDCsV5yVsf6HgB3+++FdM/mSHpVlZmYudPzt32paiSh9nnyvVg7QxI0YRsHkyN7dVOTA7jczt/SoBLCTeZTtprUQRc1dRPWIRKhsWQxNDa7XZcELPrtbVI4P1IXRButMD33yqw/4uEhdm8l5jJlQXt4yBLnMdRmIdah55vGXtcCr3/TL4+7Q1QG07GqS0s5IVbgduI5qbn4LdLcLrNN5ygV4T9sDr1pP3zvXpgqDSY9MPUcSaJmyZKZzxoiHfsRNoc/OXd5DgFmgK7kN4M95l73e6C55Rt6yJ7HD1HQ+a6U2zAwfBaMWJFU45EW7dd5oZSmldyROT1CjSEmk2jlNpYtHUcAczeVPzaU3Kc6bUX/jYlcIxa+80njakPIYfPuQyNJiAdlqCeOEbpzTRZVv+EQ2Ss40vvAlQGAMNQ61BGR44iH9xQJiC8jROB5boZpm/O6hjuNmGzjQOMMadlPNzwsJDUOeyzxrRw/JDt7OI1rr/ISUfxIgiqfqfzcooMVIneFslooQw7T1tbepQlDeB8Dp1JEZKR9x0QnW3SquAaZ79Eiy8YTFQxv42eA=');
INSERT INTO keyweave.items VALUES (6, 249, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313937312d30312d30315430303a30303a30302e3030305a23503532302e3100', '!3.wIq2MbMqnGZF.6VnUWn/48hcqnZnDCt+IaL5TC1viH9gX4T1NfiSR0HEDSkoocCNMbi8rdd/cwVEdGH3Tn2fEy+YLlHhzP7KJzRGMleblAnAr/qwzhCO4/5KaLcTS7NvOVUU4oP6ENRhcfbKZQrhkExxtCrnzVqZh1CfpfhDzB30jGFfoP2HPIqV84tQ51kSx+7B0Eho2SKFQCZ1FoaO//Sa9ggr0hHVfuY9f4KpQFaxDMo+sxB1WQnjWIqEUIqENcfzGUKQ/X7vY8CKgALh56NnHm8zzyM2odwmztS9c0YFciZgXlHcXu5WOM/x2FLZcTIZeW8Y0dEXDVGdV81MGAoNT4pV6vXZ58xmc4QOy+hzaUryLXPMetTCPXg/b5CeJbugGdxKSkGT4WlRWOh5pOWfwuPQIM/yU3DuBJUC9VNlg0IUdJm/BHpT4kNgQMA0jkQW9gGpWVE1pPizTTiADiuh9X+iID4Kh+EKKzpdJFLEbcNW60hikM0GpipMf4EdIbb3MySppW7SuQB9CnOg2VkkFVzGGpL26iPpU0WTI92h/rY9hDG74jJpWpqsv7ZkdDZv8qNbR8kxlOvZF56v1WyV+GNS4aGR1XjLLLphVOlkj/Z9TU3ff9zuwDKq3qjz/4PS9ZRmey4ZvtIRsqFoTv4p6fad4dgkT');
INSERT INTO keyweave.items VALUES (6, 259, '3c812efc-d05d-90e1-1e37-43f9c0c37909', '\x313937322d30312d30315430303a30303a30302e3030305a23503532302e3200', '!3.wIq2MbMqnGZF.iBDXKYPFg83pepWr4cT/h5mAXD8pykNmsrrpUIMzNrYBwn/lYKQp/kfG4nwcIyXkTzmCbswvNcFIuMkUaJ85n5stXO3ATE+3FNVMOz9W48ZISdmLVup04U27DyrpXdgWJP0tieBcrWxJDsKcu6Ms5mzqw/xuWpi/9IAu0MKf0OTF5L3T42PjC8I0txpufO01v3+weesKBw9NB7vrhkOft5+38aR++Pc1nECr+YvL8Y1udyc9qOfLuRVn7xA9nhb+e5FSbQYeRATyJ0pSyrqbqq09irHh/mvrbRziMfgJcc43k8RVPvEQ+I9BjeXCEC/pOPdzaaeXXruIztCXQY8hs86uTnyBtyEXJ8Y6XY2xb5xZG+d3YZqiGhedgnTQ2k8huy0QLIsrjH7/1AH59D9EI9KhPiYOLpnO8DhJW3w2xlW6flB8DCiZIfj4iBMfD9KdOhcwgME8PTKly/R+wPM6sOwAK+mKh+ETlrVT6u9o4iaKtFuDhEmJrNHKoPxGt/lEhJYReZs1i39mmJD6kpcTjjnaTuPD3glaHhC/KWwdIl1W4GhOEUSBV8RNpsaRTIbeLON5Wa9BBhf543zN3ajWqv04rzpNtrWwDcEOtwR2xzLBsZG46DHK2FNiLQ+ILew5jm+r3pnOIN0nOcgwZbACvxsliCk=');
INSERT INTO keyweave.items VALUES (6, 151, '551ed348-c701-d658-2743-49bc31b91ae1', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.K9luA0XWXdSVupjHkDB9FiMoPKD3jJoue+53G++wm5LLg/jIOTmQlwNJQXlgJnSJfu08MEcMYm3QTRmjXiawFRfynZsckjeAE5SVKxxFjHyao95o15QpgGhY+tLS39+Yut02HBTRinfSc1zA7Y/S/PNeX3G8Ul9b5WGYyGWu6xvv0uCjSqaBEvBfpml85SS/jGLtbJfK3gz7ulppHyURvHhP6VvnX3fNhMDDyfoADsRHgrgCS1P6z5FRmFpSy/cKpfK/KfbfUzbWrw8JNdWH4pXRcAsoP9vU7XFUVQ==');
INSERT INTO keyweave.items VALUES (6, 775, '6824de3f-b200-1ec6-3c69-ee130561fc25', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.i3d4xN4FFe9zmrWI6zoVOoAhd11BHCkjNQZ555NItMsI4JIhK19BWpoqMl0W/4b2+3PcCHR2bZRKsEuS1hItT2hnnc6QiPYZB8BzbnWLELMxBFK6RWI6W23A1Q337sASCu8E6P9O5kMSZ4LXL3X7q8imcrXC67O7LCOijXFIUVCFQGmzbrhSSgWW/8NxaUvLEJaLoFUOgMLbYeoIZThzmaP5HSoxLCutI25jfqs5oN738bYPboy4kZ9nBuSgnQkSN6y68MgSqzf9oZ+6F5z8c1R2Py3NRCSrkCKUhtKei0y2KKs7yJHwNspR4x9841nv1HunbtpYxtQAce3eT7phmUfpw1sc6VFoY/Gy0fv6Nw6llD/pUG+SL+5YbkQQ5UdJeCnBQsrFt0zBzUlIC9aR1C1FxHhi3jkTi7MUxNZDY7n4hTvLVTQ7L+eeHfAlJeFgcEDa29Srk7dqtfFukq1NMQAwGfkGpqatrOpvxDiiIzIi5XG3aO/VZ5dSVyFavoLrOFDH3IJ1zyZiidcHPNMo13n/HzFjeB54oSh0OqfxIv+X/4f0EGh8n8WLsvgBgL3AzoZiovlDrhVl7NMIaJn8suah/5QOGWNJZRb/qqFrio4LQz2ncFPszdaP1dt7OxZReicUJ6tqhZlzz+urgr9YodyAQf4uqpox9Ka/XTyaxLo8q6cpAUkpRlEs1WBiG/bPkh/U46sIKP67F/6EHYnXDjVvmVFxh6JyyrZkEKpz7+nKMrNtfc0tGqaYleu5bBVsxF1juPCKO1nUAusV7cTQm3cb3qo4ZtVOfFdgN/XludeBg5MBoEFu9a3CNcmdXcMof3tOzRyDT8a3NjzuoY8QQY0JAHEXOSaCujAgQ6pQS4DiSDWI6q6K/MqFaGdbmLhqwy1Wol+dvjn0gcZlU2FOuPgPLPDhK22L/uJIrEKZkpXjiDyfQs4WYmoyXXgvJt+rbpSC3YXKa9+dFZZTuKlcdM7DIon9sIklJQ/TzERsUTYoRR31bHOu8JP5crcaCZvNG2vCS4pAzulq/tVR01sNfNLyHEwGiZT/Uq4BWdy5dOL4yyhUP87LYgNCc7VgI/IYLU1nXfZ8hQpMO1BOaAkn+ddE8JG8NwUMO2M6CoyoKf6pzfAnAQCZ+CiQUGzdnqcT9qkr261etZkWRcKQ3MpBW4VrxNKOgUsQZYIY2jVeX87e3WNGeT3biQlKgasyyi9jd9BrYrOl48o1AWu6MRC3f8vsdrlbjnKSZLiwtvSOPafEF8b/B2FFqpgULjfAKHt1utsJnPYEU0IGeJDSbKqFfA==');
INSERT INTO keyweave.items VALUES (6, 151, 'af8c3ca5-6eab-66e1-89fc-fae130573417', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.CzKHOn+keJ7QN8N+WUi6y/gvyXkw75MP5DlJTqV81zWBOozXPQM017PL81E9lZAgHz88Ue1lEFFfRl7Jy6l503FWbXyXXVtrhDycoloip9UAYYyi1afXx/AExZO5bzgq9j34yV5GbSNjhT7PLdXihXFF6Ww4K4MdZi17rcdUZZFTAp8LQpGmBSfqhxM/w0U+4Exsm4xmvN/1UU+TF6us9gIbhzxuMijzqdKSoXbBNrtdTn2Wp9rRwo1X1vCWzDOroKMbpnvFhLzmk1MH33UqPDgboiFT3AtO5QF/1g==');
INSERT INTO keyweave.items VALUES (6, 152, 'ca06ee09-1bf2-c2e3-6682-59c1e765b3aa', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.8WYDrHFZ1JOt4jUZH5E7huLkwN9IBiLS4bFqHsfDMUj8RzRALqXFDwyDZ+660JSsDdtGlmKdgx6+/JC83X61poYd5YKjVapff67GKg243ZRiZYG7ch/GJyaNdeHsy+2v6nYyFaDArKRom1EFQJd6Kc7Ux6+2qVEcQ5H0p8t8QStmTj1TMzHvyJ2esW86VRUQ50iqqCPZtud/F0jZ+/z35Vpvq3RY28ZX0nxfmP9nYKk2t0z3gAeCWeieBD2HdtvmLBwPmFpwJydTpUycCJJAfaLhkx7rvTdV17952yA=');
INSERT INTO keyweave.items VALUES (6, 152, 'ff091b43-374c-c2e5-4476-9f50e5a2fecb', '\x246b6579776561766500', '!3.wIq2MbMqnGZF.phniHZRVjs7AF2MHyuSChTNKxKmbwLRJy6GWuda7zK//Ym9xjaWycC3JInBQ5NpRzbP0O0lqVT6ZRjasTGDbfc5LmKOxqwF71bw/5BEdZqGWAlxEY/xPQVRRP+N2QgXJ8ApDTHS3s5QoNzeRlaOTHgF/gAfXxS0nXbh07oCgmLqKUCTbHWOea9MFOwGIrmigXGclXlY7Xx8R4fDb4DgEUKMJ/fE8aJs1NxQ6OOaI8ZPbT1qtFBG1LydwdfZC++PIQ867HKKWM5E6AAaeKobYHKNJc/iFebLp72EGkqU=');

INSERT INTO keyweave.ledger VALUES (2, 'operation', 31557600, '\x18543cbea045f9952a02775ed675d28ba6c4225bf93235a5f4307000cd5d086b', 'TransactWriteItems', 5, 0, 5, 0, 0);
INSERT INTO keyweave.ledger VALUES (2, 'partition', 31557600, '\x02bfbb85ecfba2af2b10666975b823977df19167dcc946edfe22dd22feb8f547', '1073741824', 1, 0, 1, 0, 0);
INSERT INTO keyweave.ledger VALUES (2, 'partition', 31557600, '\x5feceb66ffc86f38d952786c6d696c79c2dbc239dd4e91b46729d73a27fb57e9', '0', 4, 0, 4, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'operation', 31557600, '\x18543cbea045f9952a02775ed675d28ba6c4225bf93235a5f4307000cd5d086b', 'TransactWriteItems', 10, 0, 25, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'operation', 31557600, '\xac089f4f07ad4f81c7be90df3baf82c9259abc81237867c32a8e7aaf8f9b4f0a', 'PutItem', 2, 0, 2, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'operation', 31557600, '\xea1c510d1ddb726491a6cb0a66573189c72bf8781322f8adaed0c0c0c7cea4af', 'Scan', 3, 2.5, 0, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'operation', 31557600, '\xec1ae4b1932369bdc26c02f2573d4c2a06e362357715e406c4dd73d70f520f3a', 'GetItem', 5, 5, 0, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'partition', 31557600, '\x02bfbb85ecfba2af2b10666975b823977df19167dcc946edfe22dd22feb8f547', '1073741824', 8, 5, 4, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'partition', 31557600, '\x39f8d58187887b481fe709f7b323f2b876d9f522e9f7afef815c2089084a36d7', '2147483648', 1, 0, 2, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'partition', 31557600, '\x3d78f73dc40699f1c42f28f60580471eed65623c6aa58aaef389752f55c05ac5', '3221225472', 2, 0, 4, 0, 0);
INSERT INTO keyweave.ledger VALUES (4, 'partition', 31557600, '\x5feceb66ffc86f38d952786c6d696c79c2dbc239dd4e91b46729d73a27fb57e9', '0', 9, 2.5, 17, 0, 0);

INSERT INTO keyweave.log_batches VALUES (4, 2, 1, 1, 1, 1893456000000);
INSERT INTO keyweave.log_batches VALUES (4, 3, 2, 1, 1, 1893456000000);
INSERT INTO keyweave.log_batches VALUES (4, 5, 3, 2, 2, 1893456000000);
INSERT INTO keyweave.log_batches VALUES (4, 7, 4, 2, 2, 1893456000000);
INSERT INTO keyweave.log_batches VALUES (4, 9, 5, 2, 2, 1893456000000);
INSERT INTO keyweave.log_batches VALUES (4, 11, 6, 2, 2, 1893456000000);
INSERT INTO keyweave.log_batches VALUES (4, 13, 7, 2, 2, 1893456000000);

INSERT INTO keyweave.log_holds VALUES (4, 'stream/2027-01-05T20:01:05.633', 'ledger', 1, NULL, NULL, 87300000, '{"view":"NEW_AND_OLD_IMAGES","keySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"sk","KeyType":"RANGE"}]}');
INSERT INTO keyweave.log_holds VALUES (4, 'recovery', 'ledger', 1, NULL, NULL, 3027600000, '');

INSERT INTO keyweave.log_parts VALUES (1, 0, 1, 'w					783	!3.wIq2MbMqnGZF.PL4M+SQiYTmbBfQ0dPkE9w1nnVDxOuQW5nFK5hdQACgQRupW79FNdsDx+MDfsUjY8BVlphWMOM41gnDJkBKorh6iIrQ1ZmJHxL5JhHJkjoyd98ySRiOWehaeLJKInu/dKklKywCz3LDGnWo2aBWjaxHH7VpuTS7wlJPBYrmgfmsj5/yZd5x0x5I+WB/uIt90yMLWyjcd3iGT3TUEve51q/GY5h2KarUaJIOqWkfKklxZvc8JJK/s9RSGibnw/+yeEDkSSwcbkoTTY9/VCk3jcnH+MJSq/iBT06aCmOsa62Tp65z+g2sV+sIK0HEj+Hktz9lAaXML/d6TR6WkhcHdn6INC3srAln74rRjE1jd2YHFSGXyp2y/fqSnNY9ZuvHTua3TKIIBHw+521obTJEJtoqVIoUWhovXhBeFjZZQgyGhQUzkOIjY3R43OXcns4+Cb5/r+VrMMki0oM4GXkeYQGqVIQe/8UrOFkor1HuVbZ7g9ALPdN+mWVEAEq3n9X/nkcoWrnY61yO+twTWivkoKFlmWpxhVCzNSMFMLjeltI0wAtEkAH9vDkfdY4GYCxyaMN99YCxZHIIDHSKkbGppViJOuoTycniPUTgcCDdJ4yWjh3Y2y27gYga553Gv+YcT1SnRNTFZB+K/IUpcLYZVqmvJjWRHg8lAPkY8W6K8k6hDGKEqlLl2xPzou4WcLnT4Y+es8+FV7oY7qE6g4Mh/OGGmQ+y//QxTr5+b94M8xcBoGo8DOCM0KD/G0iDdZGZeQeE0SE2qNMN4MvwCVwRRR3VBD+y9q9f/XeRTTw7FqGtDdI+4xQFxp/BlpIWnYjHXfOoefU31hi0P7VdNaxFHC3fLkoG8+jN0wHWD0XGJKZhjg5AJrCO/olYHzQYa+eOZphtsllHEefpydD4RqKSeEd/h3Sy4d+eQfFSndA2gmatgjfQgW/JYac2m7utlG1BUnAdHB6uSoXhgC5ay1r+2WIcOh974MCy94BLL9oSDSFw4+Ou8uNIJcwKYrIDdLbbSef42qRylyH7vfy/QZg4njVfPDUae3yYKtQQ46uTqx/MXdsLB6YvQhp6U0lTehq+E3vg41xZHNBNZnkEcbK0FgYgtzfLDFpLiW6gNIKyKQoJK9pxhDSzzm6iO3591rCZJ5oLmCiOP9/rlRqGvfp9oSTWQ1PwVz6BhsvlAOvF7X5TFY7rqaLFylJSo8WM0/DaVdPN4huvdS5jJjAwpIA45Fy97UazgEthQWMz9dg2Qu0vyTvtiOiFp/j9RXOUwsMW7/xYknBmEh6YAzJrwuVMu6gT7k684MSKm');
INSERT INTO keyweave.log_parts VALUES (2, 0, 1, 'w			783	!3.wIq2MbMqnGZF.PL4M+SQiYTmbBfQ0dPkE9w1nnVDxOuQW5nFK5hdQACgQRupW79FNdsDx+MDfsUjY8BVlphWMOM41gnDJkBKorh6iIrQ1ZmJHxL5JhHJkjoyd98ySRiOWehaeLJKInu/dKklKywCz3LDGnWo2aBWjaxHH7VpuTS7wlJPBYrmgfmsj5/yZd5x0x5I+WB/uIt90yMLWyjcd3iGT3TUEve51q/GY5h2KarUaJIOqWkfKklxZvc8JJK/s9RSGibnw/+yeEDkSSwcbkoTTY9/VCk3jcnH+MJSq/iBT06aCmOsa62Tp65z+g2sV+sIK0HEj+Hktz9lAaXML/d6TR6WkhcHdn6INC3srAln74rRjE1jd2YHFSGXyp2y/fqSnNY9ZuvHTua3TKIIBHw+521obTJEJtoqVIoUWhovXhBeFjZZQgyGhQUzkOIjY3R43OXcns4+Cb5/r+VrMMki0oM4GXkeYQGqVIQe/8UrOFkor1HuVbZ7g9ALPdN+mWVEAEq3n9X/nkcoWrnY61yO+twTWivkoKFlmWpxhVCzNSMFMLjeltI0wAtEkAH9vDkfdY4GYCxyaMN99YCxZHIIDHSKkbGppViJOuoTycniPUTgcCDdJ4yWjh3Y2y27gYga553Gv+YcT1SnRNTFZB+K/IUpcLYZVqmvJjWRHg8lAPkY8W6K8k6hDGKEqlLl2xPzou4WcLnT4Y+es8+FV7oY7qE6g4Mh/OGGmQ+y//QxTr5+b94M8xcBoGo8DOCM0KD/G0iDdZGZeQeE0SE2qNMN4MvwCVwRRR3VBD+y9q9f/XeRTTw7FqGtDdI+4xQFxp/BlpIWnYjHXfOoefU31hi0P7VdNaxFHC3fLkoG8+jN0wHWD0XGJKZhjg5AJrCO/olYHzQYa+eOZphtsllHEefpydD4RqKSeEd/h3Sy4d+eQfFSndA2gmatgjfQgW/JYac2m7utlG1BUnAdHB6uSoXhgC5ay1r+2WIcOh974MCy94BLL9oSDSFw4+Ou8uNIJcwKYrIDdLbbSef42qRylyH7vfy/QZg4njVfPDUae3yYKtQQ46uTqx/MXdsLB6YvQhp6U0lTehq+E3vg41xZHNBNZnkEcbK0FgYgtzfLDFpLiW6gNIKyKQoJK9pxhDSzzm6iO3591rCZJ5oLmCiOP9/rlRqGvfp9oSTWQ1PwVz6BhsvlAOvF7X5TFY7rqaLFylJSo8WM0/DaVdPN4huvdS5jJjAwpIA45Fy97UazgEthQWMz9dg2Qu0vyTvtiOiFp/j9RXOUwsMW7/xYknBmEh6YAzJrwuVMu6gT7k684MSKm	775	!3.wIq2MbMqnGZF.Gm8/qRN2o/iifwQFG3ZIZiR3WdlSAnisuccsJdKnsg5Ws3K/gOr7vdr4Og5eQWs1QTj6ASoooAkLAOZLA5kFrEcVNcrRiu76H+/POdOX3jAx6Kt/4iUhoHAgL2iX0CEAHeUCSBBZG/G3KHFiLatUzn2dX6XJU4jgsmRUNWFkEsELt4Tq7Xqk89jHSANSKtC/MRJCNTscX3TYbwUj39uwFsZKH23uOIB4gYPLj48aDQtMh4BIogVWMbMGafpfobrfdxdkIhbt4SfYg1Xg6iL1W4j1XxTENhfH6FISgixW3larLwvYi66L2MSA/0rJs9QyhXVYNOLNu1oUiF8BQe3Si99nE3HfdDbkFG9ArARb62j2GuIfAEwbwzzPj6iciu7TZZiU9ziI19LQPL5pfJsfDbZtZ+OcZfHq6fMTwg4Ybe667Dftb6JQ8SvwQfoR0Jw7YB7IXZlQhE8sL0PGto+XN4vc5j74r/0qpTkuuStugVrihZmbQl5kqIe6v3OIFuaMNYdRj2sPXGDsVIHjtxnJBAio0UGOBLiu0FBgZ51PSvbrnCXTwjgIKZUZEDDCFf34A/xhjmh7owm3kQYcIykke3Fk2YD1AdX8r0ND2uBeO492dYwUSDHkqzhcNHMVONegTWTEORB3JKzKLfN2RPoze8AuAAWqBlb6K/3dJctZGqLYpWbQJk5yuWkQ4hDg2ixwrKVj9acoEZNUCOXY+zEnDkUd6gM1LE1yg2xcSHHzQdvwpckhIkm+vDEHPQUNKKOLm2id+ky5wEvQvVWCWqQvx+lXmN9T7khw17uUdwDkALdiBm1TocmTbfNilf++1YXaKKlXXQeUWH0taqeE6yvE3RMFUWnubiDmWvvQqDvDiizabLSZo2Nf+t+eIZpAcA79Jwtc8wbOn0YH76j8G9LG2pN543aoh5HZXwh0RLslel4vI6NJ7b/QVpA0m9iwE9HJcxk87ONqun6JEi6Y98//UwwXltzrPiyUKzP72+W28llLIuK3aZWh9V0fmKo3pFa+naMoM6JMsV+hfpie8yYxqzptLqWc2kqiK3K/rLFD0Mki4Ic4tfBYLl/IuWu7b+KzMcgjEHDwBOnKKl/D7eBrk9qFW99gWq+CkQZHCsEYsP1jMABk2A6NnhabdgRnrXhq3plSuOpCd4xQ3iZrNl/zq747EolW8zxxy7eREK1hNmC4OlfvSciddx0Eget1fEZrZow7BjMF70fJCuDKosiRhZvG95/YboUJJz8DKHKVwsjOtWTvc3xicqFXmJlVAGTaui+b2bANSqPCQ4STQMV74A==');
INSERT INTO keyweave.log_parts VALUES (3, 0, 2, 'w					251	!3.wIq2MbMqnGZF.io7vpJWYx+Yoy79XeheGesutmtmGErEq2t0Yl2r6ri6iB3Py74va/M8gNFhEnQSJVe4vAJ8v1tFgTBiJ82uQyPQgPaJYS+NX9vO07FmoTxiJWXZPb7QoBKZrke28LQlnoTIDKSrgvB1SJ84FV1p6ByJRqdEU7MVKb8VlWa7xPwx7z5Y6Vr4FObXm2p5rnR7dAOICm4pX3Z2tFnWF8lA667c9LcRSMFW3Dhabyc5nD8Xt0+uCxIyP0GyCmx3pAYxWq7Sca1zq59woJZkHT48jnlGrOWx+YH8vydeDj+qwQOjzfpcj2k4JpGhC9zoZKCoZGiU2W5Wh71SsmbUxFxqX9m5pgOsgRLRCraqHFmAbCiXn4CkHAdNKhH4235MWGEjX3ZpsRr5IE67P6jcK9lv+NNhPhuQyjcigepkirJe4RCDliBFBE8RVoL5UXu1U1otBbiV0d4r5wthBKVZLdEmpriUErXuJiw8lVo2CeR7INwz9K45hP6+7SCA2ovL2brkhqa2qA74MzEb9HyX0SVvmHCIOHAt13H+mdvHSGoQ1HY0i8StHOZwngbzQOwLgNHd3WCaM2WuB7niNDkcaM7lOWBr9+YoSXuI1o5sRLNMfAj8nNG+V2JvJTYsWD/Bnjmy56g3DLYJWyivPrDFZ6wtc++0FXUcJaNjH3QlP9+6r
w					152	!3.wIq2MbMqnGZF.V1tGgaCysODdBRw2IYyQ1m/41FdCmyzB7GredwSF/aPa0xATPuFcFkh/jZ+Oa7kR1/bka00J62XYz6f02bj6DRPnxMi1zGwqS2uHFS7hVv56Qq8IxPBUD46SfOHt21uhV1kSjTngFItku3VjQQYbT5Lh+UOvyPcM0NQPPtEnfTGnccz9YYkWna4LJKjCSKjIswkwDIf+5xxfI1Ivsw99rXgv3euxpAMgoG4t7h/cuzZ1Qs8UIJFnrT5/W5oam8JgV2GW/M2CVeK0nxz40Ir7y9ghLgHzDeZ8w5iuJag=');
INSERT INTO keyweave.log_parts VALUES (4, 0, 2, 'w					257	!3.wIq2MbMqnGZF.MFYtqvyrBui4RwYmKD84t5HdF/5U/1i3V8ghVDPBdRo1npx92+Yjn1O1P1I0Xpl2kPSmmyHlcv3ZAQD8Tg0UEUsryO391TsZA7wI0eeUF5s5cKi8A9DrgJ6coNs/eyulS+fN+s6xH53CMFi9ZxpZ5UWfdk4wAWwt+Y4MfOW1fqyKIibFJdsOV0ObfXKQ6f3YxcMW+/mtbH6pfsAZmMsN1IewjvK288kMRTGBnpZoNYjXIRVwf7zGi525bzc7NgYYhIEmkvLRE/VUv3QzEz/K3t0tPPUuzpnOBqJI0vAYxgqJC/7W34lrSUudM2d4llFoYe2csBOxxiuqJk26tM6XzxvRuwtTdllGlVzUk1F7wp66mq1sl0PSnLBwtp2RtYPqLP9jRmj6aXtndDPJUgW8+lY23llNiTSw2Jc0i7l5jL6GBplTfL4UoNN7cpRh8xfNnYZo4vgaYQzv0KnNQ6Y/s22txs1O+WmKcBQ1zkWg16I0mtayATjSgu3OqTqQoYfBvt/D8m3MHRmWD4lYf6NgNPUB8TUEb9rfeXcyYSDaCusZ+R8l29axn2qdg12+bNa7Fx8U0yq+GEIrpaR+p+QZ4GqKIZu0a2ksdPJiqytsV/hh7yd5uGN1AMkjng33m9/sRbprF79tUuiabUqiG/DlpLo=
w					152	!3.wIq2MbMqnGZF.4LvJS0A8uf8KgIBQhud+T0x4Yy746mt7v2wV+8sZ6ENnyn+U6RZQ3r8uvAeFZgbN6KQFuIedNOMthxSD6mMzIW8tYu+L/1XpciXCRUh1lhpwAVC9uNEaWW69iSDirquVRJqgg6JaQCDvNUPkhbIf8WGPaSTb0sWWE6PJCOWHIgONv4HDEHyqajVX58XmwlyailyysIp9xorvOEA1EGMUgv+bhBv689I1yBXrF8/uIChdUACWQzmsm6iPHVSu15uH633OIDcT4Vg8z1qTaF0Elf2cnz4liMqtHqxvDQM=');
INSERT INTO keyweave.log_parts VALUES (5, 0, 2, 'w					241	!3.wIq2MbMqnGZF.IQ9Egck2Xaj0nm72/48wkAkp9yiKkpwv/jSdawPa+FL7Z7pCMyP32nx63uW42Gc/fUTjZDMbAx+JvuEvgoHYNwzh9n5MZpVNaroyqelBpnF7g1syaZci1rc4elXKwMgwcV2f3Gigon/M9W+XGYj3GaOfv5Db3XugL/hPPYp70FpNpy9W65II/ET3B/MCN6mopBcb7pONgynJz2ITQco+xv4Pc+UpO4XvHYfb4wY9sJ8zio+jfQ3wel1/VQ/6OUPwhUZirmEaSz08rp6ng3yjZskAoDLGkJKDXRyOM/w9IBrWzEhnV4ChtNQd79cH3N+iMvhi1mq2GxQ36D1iig2ryGdh3C9gdfn7JeBLxQ2OqjWEZXEqI6FykIBb7qS9zcdeeGWMDCea1Y+xWaMJWSahqG54T1fOW9VYPxX2DrwtMae0CEPRt31lhnH2CbnUJrOJBG7BfV5iAUZZIO9E4TGkZaFfuevvZvPAs2TXzJBN1O7y7blewOCOAt8TMsbxcuEifAHSQ8i2T4Rdngf40k0ATBeWFLVZQnY8shiLjjOKIz50jQ+Du++MxEKHvJYQcD8c2PhxBgxI/lWS8swEErFkoy0VHW2RbF26i+SQ5mE=
w					146	!3.wIq2MbMqnGZF.sJhLdIqzQKiNf6oLQkeaEJywRyYDcMzfINGd7Pubqw+iGzKDnJ955HW+isVuNe2WYNeeJQzduUuS/honFMwoMUUMhmsB4oh0u6iuTvVSR4uVKBBaeB7La2pfm8Uq6V4E8OiPMnb4iKfS1bGop6CjiqAEJVGWzg71U9hiQi1tMdKUcb2RS4f2liflxnm/PDUVXRPLe7ww6aYP/lEG9X4SJmB+phOBudVTaqou6YOXkximXM6XP/6gZCFkAsbHGJvWypDiqfF5r6Oxqr19nQmJaznAiatkIPw=');
INSERT INTO keyweave.log_parts VALUES (6, 0, 2, 'w					249	!3.wIq2MbMqnGZF.l5JApiSGsyXVbo0mqfRTC6CtXd9jyDvpFIP2NWm0MiRmkOBzZnI8x+e2r/hqZUtqFePpIWOR+cY3RdFwPLG1TE1pTPK3qYCyc8zM0avRQbAYrAc6o9niAqKZkjnOperFBhDr3I+m9YrGiq2eJPpH2cGLSFnis+I5R9y9emjZXjU/SRAIm75qtgx/7VSECWxl0iyhxfRHs6XK3w9QRAy3/qMrQaYzEY1POVpZ+d72j1yk5nbcHnmN0eqqNi047ibcqLHWo4dLk65wqsWbuL0Nu7W+yXxkiETSFv6aQl18mNZHSR57hP7ZKTAb2a5Z/PXAhNG3MPazgRm1utqbOCfPEKiARdoCVRxSLh4wafg9pbMEEWf/YhbyUJp2sT74qbsPjLqTXltAmxiZPYt45/TqDQOYeOE0mZEwIHRohhh631+8Ak8Zk0j/9Ii/KDne7bwXMyOrLj5inE+NDs1/7SovhfqBpmBLyQS8H4OsdPVY6rgGl52m4iusn0zqyrgIj0I+qZ7BwoJmq1arUndkdpmxaVzo2j4zwQEsnS8LDpwVszGhefnRiVzHBIO89Y5NMs7ujyG9d5IwvR9WNR18ZdLE2/nE2j4T8/NozM8uiXjuRlYc4IdrYd/nnqD9vPGlL6EFNZZPfu2+9jhfyCDMcLv3
w					151	!3.wIq2MbMqnGZF.mOt+eVxijCQTzGhwTT11spl0N/QP6tDpPQlGbhZRle/xv7stkno7n2myXEZVGQML+VTB2cTGZ7dRmSq4eQ2ZixW9cY8gNbMNWsnLj46ObMdO7WrjEXxq2AqMOV8T2KlN/OYoFRrmoolan14/6P3E8PKn6+OYTsSdlNOVAWLo5/2fLpdsLpE2DRH7X6WKZHpNhGlsR0P0gbGrtNxoPTXCBFJgdXaYStM59gRuFg5Ly2S3+41q9Usz4OeNYwHUQXCBL3l+TbgYX59WiVs2mSz2hHCE5VboWCpiIYRjqQ==');
INSERT INTO keyweave.log_parts VALUES (7, 0, 2, 'w					259	!3.wIq2MbMqnGZF.Z82IqG6tJ4he/pQ00u7rAwFLxqVrpo9anC+U4N8HmEQ2WFFrPMTNzH0GGB8YfSIyxu9frvSZ+oquNISr/QG5J+/s6JJXe3Ewv6Epe5edy++MJrN3yk59dZ7aUiZlBEYmWEs1OGh1Jw1lp7CLTONWpExK75ZaOydG6xAA8z079L9m1iXoO+KPXz6X12yI73OVn2H6Ls0F354Exg2hiVh2H0BMhhzdWQyq4YBEQ/Wng5G+nZebuI5Wll3UgklUeg56Vn9SFxJ3ZuZga6gfolUxm4SIM9pzxVxfANmCDdJ8ULnkYiAD9rKuEWc8sO8GwDVXoKyjnv4CAXwitQcvUObqgUGdjr1zG//6uVUCQDV2UUPy3PCPGajRafyT9goBM9vZTnw2iluJmm1QKhigH4F6uQTxkAtZDcz7Z/npm/rIE+LzgsSEZEYwPgvzNkXERQTwluyoqMTE4EWHXgyFHS3+K1eVYtQRWmFc4xYZJ1UlV2y/wc6Yv2StfaBMLjTRTVnuHiiOrHI3X1MOTlA6xPP4PYTxM9uWw09lNx6Kj0qmvSpBsvKNrqNU/7G3TJBAmU3jMZPFL1NN4pSvdJpVw1E5gAPNP3unfditB8/fiQ8w/WqoWWrkx2rDOv5C3hiCmQFBD1UZjMmmAJWvgy4VZvO9CTK5b9k=
w					151	!3.wIq2MbMqnGZF.86SAwp1DQJ8S+LuMHO6/pMkqas8ea8JhtqzBJCFm1UfMv6+b1bp9hBxHhfwP41+R39RSROn9etyRdIiR6lmbCdZhN1u2TrJeOmBbb4s13PNjZJ5Zsr1duo9d4YjJrQrWgF3gSeUbRHO+RxUFIFbFfZvo1JDGfVhYcxN+gxB3UlPa67RcliromrYn3vMtTsYFPpnFJTKsnQhF8KvHvXOqF1jo+k9SP8Tc2bdl9IUD99wlooSYklswG/771CHy8QuwhcV/AVJCrGX7R67GOXBOKIdbE6Lm6iogQTdWmw==');

INSERT INTO keyweave.logs VALUES (4, 13, 1893456000000);

INSERT INTO keyweave.migrations VALUES (1, '2027-01-05 20:01:05.25311+00');
INSERT INTO keyweave.migrations VALUES (2, '2027-01-05 20:01:05.25311+00');
INSERT INTO keyweave.migrations VALUES (3, '2027-01-05 20:01:05.25311+00');
INSERT INTO keyweave.migrations VALUES (4, '2027-01-05 20:01:05.25311+00');
INSERT INTO keyweave.migrations VALUES (5, '2027-01-05 20:01:05.25311+00');
INSERT INTO keyweave.migrations VALUES (6, '2027-01-05 20:01:05.25311+00');
INSERT INTO keyweave.migrations VALUES (7, '2027-01-05 20:01:05.25311+00');

INSERT INTO keyweave.splits VALUES (2, 1073741824);
INSERT INTO keyweave.splits VALUES (2, 2147483648);
INSERT INTO keyweave.splits VALUES (2, 3221225472);
INSERT INTO keyweave.splits VALUES (4, 1073741824);
INSERT INTO keyweave.splits VALUES (4, 2147483648);
INSERT INTO keyweave.splits VALUES (4, 3221225472);

INSERT INTO keyweave.tables VALUES ('ledger', 4, 8, '{"TableId":"b1e566bb-d5a4-4403-8fc7-23a85875f7b2","CreationDateTime":1799179265.633,"AttributeDefinitions":[{"AttributeName":"pk","AttributeType":"S"},{"AttributeName":"sk","AttributeType":"S"},{"AttributeName":"lsi1sk","AttributeType":"S"},{"AttributeName":"gsi1pk","AttributeType":"S"},{"AttributeName":"gsi1sk","AttributeType":"S"}],"KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"sk","KeyType":"RANGE"}],"BillingMode":"PAY_PER_REQUEST","DeletionProtectionEnabled":false,"Tags":[],"indexes":[{"IndexName":"lsi1","KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"lsi1sk","KeyType":"RANGE"}],"Projection":{"ProjectionType":"ALL"},"local":true,"keyspace":1},{"IndexName":"gsi1","KeySchema":[{"AttributeName":"gsi1pk","KeyType":"HASH"},{"AttributeName":"gsi1sk","KeyType":"RANGE"}],"Projection":{"ProjectionType":"ALL"},"local":false,"keyspace":2}],"stream":{"label":"2027-01-05T20:01:05.633","view":"NEW_AND_OLD_IMAGES","enabled":true},"encryption":{"dataKey":3,"masterKey":"arn:aws:kms:local:000000000000:key/c41c4e29c1fae515"},"recovery":{"days":35,"since":1893456000000}}');

SELECT pg_catalog.setval('keyweave.ids', 8, true);

SELECT pg_catalog.setval('keyweave.log_batch_ids', 7, true);

SELECT pg_catalog.setval('keyweave.scaling_activities_id_seq', 1, false);

ALTER TABLE ONLY keyweave.buckets
    ADD CONSTRAINT buckets_pkey PRIMARY KEY (keyspace, kind);

ALTER TABLE ONLY keyweave.copies
    ADD CONSTRAINT copies_kind_arn_key UNIQUE (kind, arn);

ALTER TABLE ONLY keyweave.copies
    ADD CONSTRAINT copies_kind_token_key UNIQUE (kind, token);

ALTER TABLE ONLY keyweave.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (id);

ALTER TABLE ONLY keyweave.data_keys
    ADD CONSTRAINT data_keys_pkey PRIMARY KEY (id);

ALTER TABLE ONLY keyweave.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (keyspace, partition, sort);

ALTER TABLE ONLY keyweave.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (keyspace, kind);

ALTER TABLE ONLY keyweave.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);

ALTER TABLE ONLY keyweave.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (keyspace, subject, minute, label_hash);

ALTER TABLE ONLY keyweave.log_batches
    ADD CONSTRAINT log_batches_pkey PRIMARY KEY (table_id, stop);

ALTER TABLE ONLY keyweave.log_holds
    ADD CONSTRAINT log_holds_pkey PRIMARY KEY (table_id, name);

ALTER TABLE ONLY keyweave.log_parts
    ADD CONSTRAINT log_parts_pkey PRIMARY KEY (batch, skipped);

ALTER TABLE ONLY keyweave.log_queue
    ADD CONSTRAINT log_queue_pkey PRIMARY KEY (table_id, batch);

ALTER TABLE ONLY keyweave.logs
    ADD CONSTRAINT logs_pkey PRIMARY KEY (table_id);

ALTER TABLE ONLY keyweave.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);

ALTER TABLE ONLY keyweave.replica_links
    ADD CONSTRAINT replica_links_pkey PRIMARY KEY (table_id, region);

ALTER TABLE ONLY keyweave.scaling_activities
    ADD CONSTRAINT scaling_activities_pkey PRIMARY KEY (table_id, id);

ALTER TABLE ONLY keyweave.scaling_policies
    ADD CONSTRAINT scaling_policies_pkey PRIMARY KEY (keyspace, kind);

ALTER TABLE ONLY keyweave.splits
    ADD CONSTRAINT splits_pkey PRIMARY KEY (keyspace, start);

ALTER TABLE ONLY keyweave.tables
    ADD CONSTRAINT tables_id_key UNIQUE (id);

ALTER TABLE ONLY keyweave.tables
    ADD CONSTRAINT tables_pkey PRIMARY KEY (name);

ALTER TABLE ONLY keyweave.tables
    ADD CONSTRAINT tables_version_key UNIQUE (version);

ALTER TABLE ONLY keyweave.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (keyspace);

CREATE INDEX copies_due_at_idx ON keyweave.copies USING btree (due_at) WHERE (due_at IS NOT NULL);

CREATE INDEX copies_reads_idx ON keyweave.copies USING btree (reads) WHERE (reads IS NOT NULL);

CREATE INDEX log_batches_table_id_made_at_stop_idx ON keyweave.log_batches USING btree (table_id, made_at, stop);

CREATE INDEX log_holds_table_name_name_idx ON keyweave.log_holds USING btree (table_name, name);

