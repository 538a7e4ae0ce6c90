import { indexWriteUnits, readUnits, writeUnits } from './units.ts';

test.each([
  [0, [0.5, 1, 2]],
  [4096, [0.5, 1, 2]],
  [4097, [1, 2, 4]],
  [1_048_576, [128, 256, 512]],
])('reading %i bytes', (bytes, units) => {
  expect(['eventual', 'strong', 'transactional'].map((consistency) => readUnits(bytes, consistency))).toEqual(units);
});

test('a write pays for each KB begun', () => {
  expect([0, 1024, 1025, 409_600].map(writeUnits)).toEqual([1, 1, 2, 400]);
});

test.each([
  [undefined, undefined, 'nothing', 0],
  [undefined, 2500, 'key', 3],
  [1030, undefined, 'key', 2],
  [1500, 1500, 'nothing', 0],
  [3000, 100, 'attributes', 3],
  [1500, 100, 'key', 3],
])('an index entry of %s bytes becomes %s, %s changed', (oldBytes, newBytes, changed, units) => {
  expect(indexWriteUnits({ oldBytes, newBytes, changed })).toBe(units);
});
