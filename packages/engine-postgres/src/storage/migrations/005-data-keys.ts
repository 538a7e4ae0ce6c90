export const dataKeys = `
-- Each is wrapped by the master key that "master" identifies. None is ever deleted, since logs and backups may name it.
-- "requested" is the name by which its table asked for that master key, if it did.
create table keyweave.data_keys (
  id integer primary key,
  requested text,
  master text not null,
  wrapped text not null
)`;
