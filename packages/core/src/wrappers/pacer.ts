interface Waiter {
  readonly units: number;
  start(): void;
  next?: Waiter;
}

/** Timers fire late. Time lost that way is made up, and idle time beyond this earns nothing. */
const CATCH_UP_MS = 50;

/** Lets work start in the order that it asked, at a steady rate of units. */
export class Pacer {
  #first: Waiter | undefined;
  #last: Waiter | undefined;
  /** When the units spent so far will have been earned. */
  #paidAt = performance.now();
  #running = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly unitsPerSecond: number,
    readonly concurrency: number,
  ) {}

  /** `work` must charge for what it turns out to use beyond `units`. Work that was aborted while it waited costs nothing. */
  run<Result>(units: number, signal: AbortSignal | undefined, work: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const start = (): void => {
        if (signal?.aborted) {
          this.charge(-units);
          reject(signal.reason);
          return;
        }
        this.#running++;
        work()
          .then(resolve, reject)
          .finally(() => {
            this.#running--;
            this.#release();
          });
      };
      const waiter: Waiter = { units, start };
      if (this.#first && this.#last) this.#last.next = waiter;
      else this.#first = waiter;
      this.#last = waiter;
      this.#release();
    });
  }

  charge(units: number): void {
    this.#paidAt = Math.max(this.#paidAt, performance.now() - CATCH_UP_MS) + (units * 1000) / this.unitsPerSecond;
  }

  #release(): void {
    while (this.#first && this.#running < this.concurrency && this.#timer === undefined) {
      const wait = this.#paidAt - performance.now();
      if (wait > 0) {
        this.#timer = setTimeout(() => {
          this.#timer = undefined;
          this.#release();
        }, Math.ceil(wait));
        return;
      }
      const waiter = this.#first;
      this.#first = waiter.next;
      this.charge(waiter.units);
      waiter.start();
    }
  }
}
