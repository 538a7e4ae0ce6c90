/** The engine's time, by which changes are dated, the change log is trimmed and items expire. */
export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
}

export const systemClock: Clock = { now: () => Date.now() };
