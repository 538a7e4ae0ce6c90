// What `onDemand` loads. The rest of the client takes only types from these modules.

export { coalescedGet } from './batches/coalesce.ts';
export { fetchItems } from './batches/fetch-items.ts';
export { getMany, transactGet } from './batches/get-many.ts';
export { writeEach, writeMixed } from './batches/write-inputs.ts';
export { deleteAll } from './reads/delete-all.ts';
export { readPage } from './reads/page.ts';
export { Transaction } from './writes/transaction.ts';
