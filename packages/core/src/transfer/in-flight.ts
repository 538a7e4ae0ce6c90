/** Runs tasks side by side, up to a total weight. Those with one id run in the order given. A failure stops it. */
export class InFlight {
  readonly #last = new Map<unknown, Promise<void>>();
  #weight = 0;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;

  constructor(readonly limit: number) {}

  /** Resolves once there is room for another. */
  async add(id: unknown, weight: number, task: () => Promise<void>): Promise<void> {
    this.#weight += weight;
    const done: Promise<void> = this.#run(this.#last.get(id), task).then(() => {
      if (this.#last.get(id) === done) this.#last.delete(id);
      this.#weight -= weight;
      this.#wake?.();
    });
    this.#last.set(id, done);
    while (this.#weight >= this.limit) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#failure) throw this.#failure.error;
  }

  /** Waits for every task, and then throws the first failure. */
  async finish(): Promise<void> {
    await Promise.all(this.#last.values());
    if (this.#failure) throw this.#failure.error;
  }

  async #run(before: Promise<void> | undefined, task: () => Promise<void>): Promise<void> {
    if (before) await before;
    try {
      if (!this.#failure) await task();
    } catch (error) {
      this.#failure ??= { error };
    }
  }
}
