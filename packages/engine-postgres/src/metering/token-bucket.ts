/**
 * Capacity that refills at a rate. It admits a request whenever it is not empty, and may then be overdrawn: a large
 * request is never refused for ever, and the debt keeps the rate exact over time. AWS does not document this, so it is a model.
 */
export class TokenBucket {
  #tokens: number;
  #time: number;

  constructor(
    /** Units a second. */
    public rate: number,
    public burstSeconds: number,
    now: number,
  ) {
    this.#tokens = this.size;
    this.#time = now;
  }

  get size(): number {
    return this.rate * this.burstSeconds;
  }

  tokensAt(now: number): number {
    if (now > this.#time) {
      this.#tokens = Math.min(this.size, this.#tokens + ((now - this.#time) / 1000) * this.rate);
      this.#time = now;
    }
    return this.#tokens;
  }

  isEmpty(now: number): boolean {
    return this.tokensAt(now) <= 0;
  }

  /** Negative units are given back. */
  take(units: number, now: number): void {
    this.#tokens = Math.min(this.size, this.tokensAt(now) - units);
  }

  resize(rate: number, burstSeconds: number, now: number): void {
    this.tokensAt(now);
    this.rate = rate;
    this.burstSeconds = burstSeconds;
    this.take(0, now);
  }

  reset(tokens: number, time: number): void {
    this.#tokens = Math.min(this.size, tokens);
    this.#time = time;
  }
}
