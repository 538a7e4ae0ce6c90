import { BY_PRIMARY_KEY } from './001-initial-schema.ts';

const OVERTAKEN = "raise exception 'another process has changed this' using errcode = 'serialization_failure';";

// Times are epoch milliseconds from the engine's clock.
export const copies = `
-- Backups, restores, imports and exports. Their rows are keyspaces of keyweave.items.
create table keyweave.copies (
  id integer primary key,
  kind text not null,
  arn text collate "C" not null,
  table_name text collate "C" not null,
  created_at bigint not null,
  revision integer not null,
  state text not null,
  reads integer,
  due_at bigint,
  token text,
  place text,
  unique (kind, arn),
  unique (kind, token)
);
create index on keyweave.copies (due_at) where due_at is not null;
create index on keyweave.copies (reads) where reads is not null;

create function keyweave.advance_copy(copy integer, seen integer, new_state text, source integer, due bigint)
returns void language plpgsql as $$
begin
  update keyweave.copies set revision = seen + 1, state = new_state, reads = source, due_at = due
  where id = copy and revision = seen;
  if not found then ${OVERTAKEN} end if;
end $$;

create function keyweave.require_copy(copy integer) returns void language plpgsql as $$
begin
  perform from keyweave.copies where id = copy for share;
  if not found then ${OVERTAKEN} end if;
end $$;

create function keyweave.require_table(table_id integer) returns void language plpgsql as $$
begin
  perform keyweave.lock_batch(array[table_id], '{}');
  perform from keyweave.tables where id = table_id;
  if not found then ${OVERTAKEN} end if;
end $$;

-- Follows start_hold in its transaction, whose lock keeps the log from being trimmed in between.
create function keyweave.backdate_hold(log integer, hold text, since bigint) returns void language plpgsql as $$
begin
  update keyweave.log_holds set start = keyweave.log_position_at(log, since) where table_id = log and name = hold;
end $$;

-- The place is the row's partition and sort key, as hexadecimal text.
create function keyweave.read_keyspace(space integer, first_partition uuid, low bytea, max_rows integer, max_bytes integer)
returns table (place text, row_size integer, row_text text)
language plpgsql stable ${BY_PRIMARY_KEY} set enable_sort = off as $$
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
end $$`;
