// A migration in a process of its own, which tells its parent how far it has got.
import { exampleEngine } from '../engine.js';
import { createDb } from './db.gen.js';

const db = createDb(await exampleEngine(), { tablePrefix: process.argv[2] as string });
await db.migrate({ segments: Number(process.argv[3]), onProgress: ({ changed }) => process.send?.(changed) });
await db.close();
process.disconnect();
