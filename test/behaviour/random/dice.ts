import fc from 'fast-check';

/** Choices that depend on earlier ones, drawn from fast-check's seeded stream. */
export function diceFrom(seed) {
  const stream = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()))), { seed, numRuns: 1 })[0];
  const below = (count) => stream.next().value % count;
  const pick = (list) => list[below(list.length)];
  return {
    below,
    pick,
    oneIn: (count) => below(count) === 0,
    times: (least, most, make) => Array.from({ length: least + below(most - least + 1) }, (_, n) => make(n)),
    /** Different members of a list, in any order. */
    some(list, least, most) {
      const left = [...list];
      return this.times(least, Math.min(most, list.length), () => left.splice(below(left.length), 1)[0]);
    },
  };
}
