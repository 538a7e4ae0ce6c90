// Prints how long after its start this process had an answer. Arguments: a directory or "memory", and a number of items to put.
import { postgres } from 'keyweave/postgres';
import { createTable, putItems } from '../http/workloads.ts';

const [dataDir = '', items] = process.argv.slice(1);
const engine = postgres(dataDir === 'memory' ? { memory: true } : { dataDir });
const { TableNames } = await engine.send('ListTables', {});
console.log(JSON.stringify({ milliseconds: performance.now(), tables: TableNames.length }));
if (Number(items) > 0) await createTable(engine).then(() => putItems(engine, Number(items)));
await engine.close();
