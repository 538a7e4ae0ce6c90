/** What a key holds: the id of the write that put its item there, or null for no item. No id is written twice. */
export type Value = string | null;

/** One request's part in the history of one key. Times are from one counter, so none are equal. */
export interface Step {
  readonly start: number;
  /** Infinity if the outcome is unknown: it may take effect at any later time, or never. */
  readonly end: number;
  /** What the key held, as the reply said or a condition demanded. */
  readonly found?: Value;
  readonly left?: Value;
}

interface State {
  readonly value: Value;
  /** A bit for each step under way that has taken effect. */
  readonly applied: bigint;
}

/**
 * Returns the first step that no order of the key's history explains, or nothing if it is linearizable.
 * It follows every order at once, and lets a step take effect only when some reply depends on it.
 */
export function unexplainedStep(history: readonly Step[]): Step | undefined {
  const events = withFewerUnknowns(history)
    .flatMap((step) => [step.start, step.end].map((time) => ({ time, step })))
    .filter(({ time }) => time < Infinity)
    .sort((left, right) => left.time - right.time);
  const underWay = new Map<Step, bigint>();
  let usedBits = 0n;
  let states: State[] = [{ value: null, applied: 0n }];
  for (const { step } of events) {
    const bit = underWay.get(step);
    if (bit === undefined) {
      const lowestFree = ~usedBits & (usedBits + 1n);
      underWay.set(step, lowestFree);
      usedBits |= lowestFree;
      continue;
    }
    states = afterApplying(bit, states, underWay);
    if (states.length === 0) return step;
    underWay.delete(step);
    usedBits &= ~bit;
  }
  return undefined;
}

/** Every state in which the step with this bit has taken effect, after any of the others under way. */
function afterApplying(wanted: bigint, states: readonly State[], underWay: ReadonlyMap<Step, bigint>): State[] {
  const idOf = ({ value, applied }: State): string => `${applied} ${value}`;
  const reached = new Map(states.map((state) => [idOf(state), state]));
  const results = new Map<string, State>();
  // A Map's iterator also visits what is added meanwhile.
  for (const { value, applied } of reached.values()) {
    if (applied & wanted) {
      const result = { value, applied: applied & ~wanted };
      results.set(idOf(result), result);
      continue;
    }
    for (const [{ found = value, left = value }, bit] of underWay) {
      if (applied & bit || found !== value) continue;
      const next = { value: left, applied: applied | bit };
      reached.set(idOf(next), next);
    }
  }
  return [...results.values()];
}

/**
 * Each step that never ends would double the search. A write of unknown outcome whose value nobody found can be taken
 * never to have happened, and one whose value was found had happened when that reply came.
 */
function withFewerUnknowns(history: readonly Step[]): Step[] {
  const firstFound = new Map<Value | undefined, number>();
  for (const { found, end } of history) firstFound.set(found, Math.min(end, firstFound.get(found) ?? Infinity));
  return history.flatMap((step) => {
    if (step.end < Infinity || step.left === null) return [step];
    const end = step.left === undefined ? undefined : firstFound.get(step.left);
    return end === undefined ? [] : [{ ...step, end: Math.max(end, step.start) + 0.5 }];
  });
}
