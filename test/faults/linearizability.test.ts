import fc from 'fast-check';
import { unexplainedStep } from './linearizability.ts';

const write = (start, end, left, found) => ({ start, end, left, found });
const read = (start, end, found) => ({ start, end, found });

test.each([
  ['a read during a write finds either value', true, [write(1, 6, 'a'), read(2, 3, null), read(4, 5, 'a')]],
  ['a read goes back in time', false, [write(1, 6, 'a'), read(2, 3, 'a'), read(4, 5, null)]],
  ['an acknowledged write is missed', false, [write(1, 2, 'a'), read(3, 4, null)]],
  ['two conditions both hold', false, [write(1, 2, 'a'), write(3, 6, 'b', 'a'), write(4, 5, 'c', 'a')]],
  ['an unknown write lands late', true, [write(1, Infinity, 'a'), write(2, 3, 'b'), read(4, 5, 'b'), read(6, 7, 'a')]],
  ['an unknown write never lands', true, [write(1, Infinity, 'a'), read(2, 3, null)]],
  ['an unknown write lands twice', false, [write(1, Infinity, 'a'), write(2, 3, 'b', 'a'), read(4, 5, 'a')]],
  ['an unknown write is found before it is sent', false, [read(1, 2, 'a'), write(3, Infinity, 'a')]],
  ['an unknown delete explains an absence', true, [write(1, Infinity, null), write(2, 3, 'a'), read(4, 5, null)]],
])('%s: %s', (_, linearizable, history) => {
  expect(unexplainedStep(history) === undefined).toBe(linearizable);
});

function someOrderFits(steps, value = null) {
  if (steps.every(({ end }) => end === Infinity)) return true;
  return steps.some((step) => {
    const { found = value, left = value } = step;
    const rest = steps.filter((other) => other !== step);
    return found === value && rest.every(({ end }) => end > step.start) && someOrderFits(rest, left);
  });
}

test('agrees with trying every order', () => {
  const shape = fc.record({
    found: fc.constantFrom(undefined, undefined, undefined, null, 'v0', 'v1', 'v2'),
    kind: fc.constantFrom('put', 'put', 'delete', 'read'),
    known: fc.constantFrom(true, true, false),
  });
  const times = Array.from({ length: 12 }, (_, time) => time);
  const verdicts = { true: 0, false: 0 };
  const property = fc.property(
    fc.array(shape, { minLength: 2, maxLength: 6 }),
    fc.shuffledSubarray(times, { minLength: 12 }),
    (shapes, order) => {
      const history = shapes.map(({ found, kind, known }, n) => {
        const [start, end] = order.slice(2 * n, 2 * n + 2).sort((a, b) => a - b);
        return write(start, known ? end : Infinity, { put: `v${n}`, delete: null }[kind], found);
      });
      const fits = someOrderFits(history);
      verdicts[fits]++;
      return (unexplainedStep(history) === undefined) === fits;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 5000 });
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(1000);
});
