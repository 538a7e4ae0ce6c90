import { median } from '../report.ts';
import type { Scope } from '../scope.ts';
import { runRound, type Store } from './round.ts';
import type { Workload } from './workloads.ts';
import type { Load } from './wrk.ts';

const ROUNDS = 5;
const WARM_UP_SECONDS = 2;

/** Two stores that take turns, so that a slow spell of the machine falls on both. */
export class Turns {
  readonly #scope: Scope;
  readonly #stores: readonly [Store, Store];
  #round = 0;

  constructor(scope: Scope, stores: readonly [Store, Store]) {
    this.#scope = scope;
    this.#stores = stores;
  }

  /** Each store's median figure. */
  async measure(workload: Workload, connections: number, figure: keyof Load): Promise<[number, number]> {
    const warmUp = { round: this.#round++, connections, seconds: WARM_UP_SECONDS };
    for (const store of this.#stores) await runRound(this.#scope, store, workload, warmUp);
    const samples: [number[], number[]] = [[], []];
    for (const last = this.#round + ROUNDS; this.#round < last; this.#round++) {
      for (const [position, store] of this.#stores.entries()) {
        const load = await runRound(this.#scope, store, workload, { round: this.#round, connections });
        samples[position]?.push(load[figure]);
      }
    }
    return [median(samples[0]), median(samples[1])];
  }
}
