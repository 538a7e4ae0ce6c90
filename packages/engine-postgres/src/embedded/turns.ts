/** PGlite has one session, so its callers take turns, in the order in which they asked. */
export class Turns {
  #last: Promise<void> = Promise.resolve();
  #callers = 0;

  get isAwaited(): boolean {
    return this.#callers > 1;
  }

  /** Resolves, when the turn has come, with the function that ends it. */
  take(): Promise<() => void> {
    this.#callers++;
    const earlier = this.#last;
    let passOn: () => void;
    this.#last = new Promise((resolve) => {
      passOn = resolve;
    });
    return earlier.then(() => () => {
      this.#callers--;
      passOn();
    });
  }
}
