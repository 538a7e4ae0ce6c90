import type { CostOptions } from '../capacity/cost.ts';
import type { TypeOf } from '../client/query-types.ts';
import type { RootClient } from '../client/types.ts';

/** How many items an entity has, and what they look like. Without `samples` or `bytes`, one is made up from the schema. */
export interface Population<Input = unknown> {
  count?: number;
  /** Items as you would put them. Each stands for an equal share, in sparse indexes too. */
  samples?: readonly Input[];
  /** The size of a stored item, keys included. */
  bytes?: number;
}

export interface Call<Name = string, Changes = unknown> {
  /** As it is written in code, without `db.`: `'Order.get'`, `'Order.byStatus'` or `'Account'`. */
  call: Name;
  perSecond: number;
  /** For a query, how many items it reads before any filter; by entity, where its range holds several. */
  items?: number | Readonly<Record<string, number>>;
  consistent?: boolean;
  /** It is one action of a transaction. */
  transactional?: boolean;
  /** What an `update` changes. For a `put`, what differs from the stored item; without it, everything does. */
  changes?: Changes;
}

type EntitiesOf<Db> = Db extends RootClient<infer Entities> ? Entities : never;
type Unpriced = 'upsert' | 'getMany' | 'putMany' | 'deleteMany' | 'scan' | 'key' | 'parse' | 'params';

type CallOf<Db, Entities = EntitiesOf<Db>> =
  | {
      [Name in keyof Entities & keyof Db & string]: Call<
        `${Name}.${Exclude<keyof Db[Name] & string, Unpriced>}`,
        TypeOf<Entities[Name], 'changes'>
      >;
    }[keyof Entities & keyof Db & string]
  | Call<Exclude<keyof Db & Capitalize<keyof Db & string>, keyof Entities>, never>;

export interface Workload<Calls = Call, Populations = Readonly<Record<string, Population | undefined>>>
  extends CostOptions {
  entities?: Populations;
  calls: readonly Calls[];
  /** The Region that the model is pushed to. Where `replicas` lists it too, it is then counted once. */
  region?: string | undefined;
}

/**
 * Types the default export of a workload file, which `keyweave estimate` prices.
 *
 * @example
 * export default defineWorkload<Db>({ calls: [{ call: 'Order.get', perSecond: 100 }] });
 */
export function defineWorkload<Db>(
  workload: Workload<
    CallOf<Db>,
    { [Name in keyof EntitiesOf<Db>]?: Population<TypeOf<EntitiesOf<Db>[Name], 'input'>> }
  >,
): Workload {
  return workload as Workload;
}
