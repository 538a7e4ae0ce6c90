import { BY_PRIMARY_KEY } from './001-initial-schema.ts';

// So many rows of this size cannot bring more than 1 MB.
const FIRST_ROWS = 256;
const SMALL_ROW = 4096;

// An aggregate joins rows at half the cost of a loop, but cannot stop at the row that fills the page. So it takes the
// first rows, and the loop the rest. If those were large or too many, the loop starts again from the top.
const takeUntilFull = (query: string): string => `
    select count(*), coalesce(sum(size), 0), coalesce(max(size), 0), string_agg(item, e',\\n') filter (where size <= ${SMALL_ROW})
    into taken, bytes, largest, page from (${query} limit least(max_rows, ${FIRST_ROWS})) first_rows;
    if largest > ${SMALL_ROW} or bytes >= max_bytes then
      taken := 0; bytes := 0; page := null;
    elsif taken < ${FIRST_ROWS} or taken = max_rows then
      page := coalesce(page, '');
      return;
    end if;
    for row_size, row_text in ${query} offset taken limit max_rows - taken loop
      items := array_append(items, row_text);
      bytes := bytes + row_size;
      exit when bytes >= max_bytes;
    end loop;`;

const IN_PARTITION = `
      select size, item from keyweave.items
      where keyspace = space and partition = first_partition and sort >= low and sort < high`;

export const shortPages = `
create or replace function keyweave.read_range(
  direction text, space integer, first_partition uuid, last_partition uuid, low bytea, high bytea,
  max_rows integer, max_bytes integer, out taken integer, out bytes integer, out page text
) language plpgsql stable ${BY_PRIMARY_KEY} set enable_sort = off as $$
declare
  largest integer;
  row_size integer;
  row_text text;
  items text[];
begin
  if direction = 'ascending' then ${takeUntilFull(`${IN_PARTITION} order by sort`)}
  elsif direction = 'descending' then ${takeUntilFull(`${IN_PARTITION} order by sort desc`)}
  else ${takeUntilFull(`
      select size, item from keyweave.items
      where keyspace = space and (partition, sort) >= (first_partition, low) and partition <= last_partition
      order by partition, sort`)}
  end if;
  taken := taken + coalesce(cardinality(items), 0);
  page := concat_ws(e',\\n', page, array_to_string(items, e',\\n'));
end $$`;
