// Every read of items ends with this function. A standby shows a commit some time after the primary has acknowledged it,
// so during a failover a consistent read that reached one would return an old item.
export const primaryOnly = `
create or replace function keyweave.live_versions(versions integer[]) returns setof integer
language plpgsql stable set plan_cache_mode = force_generic_plan as $$
begin
  if pg_is_in_recovery() then
    raise read_only_sql_transaction using message = 'this server is a standby, and Keyweave reads only from the primary';
  end if;
  return query select version from keyweave.tables where version = any (versions);
end $$`;
