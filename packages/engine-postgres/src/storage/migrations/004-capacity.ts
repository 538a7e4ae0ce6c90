export const capacity = `
-- Traffic by minute. A label is an operation's name, a partition's start, or a hot key as JSON, which is too long to index.
create table keyweave.ledger (
  keyspace integer not null,
  subject text not null,
  minute integer not null,
  label_hash bytea not null,
  label text not null,
  requests bigint not null,
  read_units double precision not null,
  write_units double precision not null,
  throttled_reads bigint not null,
  throttled_writes bigint not null,
  primary key (keyspace, subject, minute, label_hash)
);

-- Where each partition but the first starts, in a hash space of 32 bits.
create table keyweave.splits (keyspace integer not null, start bigint not null, primary key (keyspace, start));

-- The token buckets that processes share. \`contested\` says whether the last two spenders differed.
create table keyweave.buckets (
  keyspace integer not null,
  kind text not null,
  tokens double precision not null,
  at double precision not null,
  spender uuid not null,
  contested boolean not null,
  primary key (keyspace, kind)
);

create table keyweave.scaling_policies (
  keyspace integer not null,
  kind text not null,
  table_id integer not null,
  min_capacity integer not null,
  max_capacity integer not null,
  target double precision not null,
  -- When the policy was set or last acted. Only traffic since then counts.
  since double precision not null,
  primary key (keyspace, kind)
);

create table keyweave.scaling_activities (
  id bigint generated always as identity,
  table_id integer not null,
  at double precision not null,
  activity text not null,
  primary key (table_id, id)
)`;
