import { BY_PRIMARY_KEY } from './001-initial-schema.ts';

export const tokensAndUsage = `
-- Deletes the expired ones among the next tokens, and returns where to go on. A token's text starts with its expiry.
-- It skips a row that a transaction is replacing, so it needs no item lock and cannot deadlock.
create function keyweave.sweep_tokens(start uuid, expired_below text, max_rows integer)
returns uuid language plpgsql ${BY_PRIMARY_KEY} as $$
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

-- The last finished count of each large keyspace, and the running totals of the next.
create table keyweave.usage (
  keyspace integer primary key,
  items bigint not null default 0,
  bytes bigint not null default 0,
  counted_at timestamptz,
  running_items bigint not null default 0,
  running_bytes bigint not null default 0
);

-- Exact below max_rows. From there on it is the last count, which is due again after max_age.
create function keyweave.usage_of(space integer, max_rows integer, max_age interval,
  out items bigint, out bytes bigint, out due boolean) language plpgsql stable ${BY_PRIMARY_KEY} as $$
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

-- Adds the next rows of a keyspace to its running totals. The job's row lock makes processes take turns.
create function keyweave.count_rows(space integer, max_rows integer)
returns void language plpgsql ${BY_PRIMARY_KEY} set enable_sort = off as $$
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
end $$`;
