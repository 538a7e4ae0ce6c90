import { readFileSync } from 'node:fs';
import { namingFields } from '../../packages/console/src/advice.ts';
import { filesUnder } from '../../scripts/source-files.ts';

// The console names the table, writes no file, and has a --config of its own.
const OUT_OF_REACH = /--table|pass --overwrite|--config|`keyweave [^`]*`/;

test('whatever flag an import or export can advise, the console names a field in its place', () => {
  const lines = filesUnder('packages/core/src/transfer', /\.ts$/)
    .filter((file) => !/backup/.test(file))
    .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    .filter((line) => /[ '`]--[a-z]/.test(line) && !/^\s*(\/\/|\/?\*)/.test(line));
  expect(lines.length).toBeGreaterThan(10);
  expect(lines.map(namingFields).filter((line) => /--[a-z]/.test(line) && !OUT_OF_REACH.test(line))).toEqual([]);
});
