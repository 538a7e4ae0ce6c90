/** The engine's time, by which changes are dated, the change log is trimmed and items expire. */
export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** A clock that jumps is told of each engine on it, so that it can run what has become due. */
  attach?(engine: object): void;
}

export const systemClock: Clock = { now: () => Date.now() };
