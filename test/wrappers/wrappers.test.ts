import { cacheCases } from './cache.ts';
import { hookCases } from './hook.ts';
import { writeBufferCases } from './write-buffer.ts';

// One test file, so that PostgreSQL starts once.
describe('withCache', cacheCases);
describe('withWriteBuffer', writeBufferCases);
describe('withHook and withTracing', hookCases);
