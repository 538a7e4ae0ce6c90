import type { Session } from '../client/session.ts';
import { KeyweaveError } from '../errors.ts';
import type { AnyDb, Change, ChangeType, EntityName, ItemOf } from './change.ts';

interface Selection<Each> {
  /** The kinds of change that are wanted. The default is all three. */
  on?: readonly ChangeType[];
  /** Changes that fail this test are passed over for good. */
  filter?(change: Each): boolean;
}

/** A batch's changes from the first failed one on are delivered again. */
export interface BatchOutcome<Each> {
  failed: readonly Each[];
}

export type Handler<Each> =
  | ((change: Each) => unknown)
  | (Selection<Each> & { each(change: Each): unknown; batch?: never })
  | (Selection<Each> & {
      batch(changes: Each[]): Promise<BatchOutcome<Each> | undefined> | Promise<void> | BatchOutcome<Each> | void;
      each?: never;
    });

export type Handlers<Db extends AnyDb> = { [Name in EntityName<Db>]?: Handler<Change<ItemOf<Db, Name>, Name>> };

export interface TriggerOptions {
  /** How often a failing change is tried again before it becomes a dead letter. The default is 8; `Infinity` is allowed. */
  retries?: number;
  /** The wait before the first retry, which doubles up to 30 seconds. The default is 100. */
  retryDelayMs?: number;
  /** How many handler calls run at once for a shard. Changes of one partition key stay in order. The default is 1. */
  concurrency?: number;
  /** The most records that are read, and so handled and checkpointed, at once. The default is 100, and the limit 1,000. */
  batchSize?: number;
  /** How long to wait for a batch to fill. The default is 0. */
  batchWindowMs?: number;
  /** The pause after finding nothing new. The default is 250. */
  pollMs?: number;
  /** How long a shard stays with a consumer that has died. The default is 15,000. */
  leaseMs?: number;
  /** Where a trigger that has never run starts. The default is `'oldest'`, the last 24 hours. */
  from?: 'oldest' | 'now' | Date;
  /** Holds checkpoints and dead letters, and is created on first use. The default is the table's name and `.triggers`. */
  stateTable?: string;
  /** Told of each dead letter, and of each failure that a consumer goes on from. The default prints the message. */
  onError?(error: KeyweaveError): void;
}

export type Settings = Required<Omit<TriggerOptions, 'stateTable'>> & Pick<TriggerOptions, 'stateTable'>;

/** A handler in the one form that delivery needs. */
export interface Route {
  readonly batched: boolean;
  wants(change: Change): boolean;
  handle(changes: Change[]): unknown;
}

const DAY_MS = 86_400_000;
const CHANGE_TYPES = ['insert', 'modify', 'remove'];
const NUMBERS = {
  retries: { initial: 8, least: 0, most: Number.POSITIVE_INFINITY },
  retryDelayMs: { initial: 100, least: 0, most: DAY_MS },
  concurrency: { initial: 1, least: 1, most: 1000 },
  batchSize: { initial: 100, least: 1, most: 1000 },
  batchWindowMs: { initial: 0, least: 0, most: 300_000 },
  pollMs: { initial: 250, least: 1, most: DAY_MS },
  leaseMs: { initial: 15_000, least: 100, most: DAY_MS },
};

function invalid(message: string): KeyweaveError {
  return new KeyweaveError('InvalidConfig', `defineTrigger: ${message}`);
}

function refuseUnknown(given: object, known: readonly string[]): void {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined) throw invalid(`"${unknown}" is not one of ${known.join(', ')}`);
}

export function readSettings(name: string, options: TriggerOptions): Settings {
  if (typeof name !== 'string' || !/^[\w.-]{1,100}$/.test(name))
    throw invalid('a name is up to 100 letters, digits, dots, dashes and underscores');
  refuseUnknown(options, [...Object.keys(NUMBERS), 'from', 'stateTable', 'onError']);
  const { from = 'oldest', onError = (error: KeyweaveError): void => console.error(error.message) } = options;
  if (from !== 'oldest' && from !== 'now' && !Number.isFinite(from?.getTime?.()))
    throw invalid("from is 'oldest', 'now' or a Date");
  const numbers = Object.entries(NUMBERS).map(([option, { initial, least, most }]) => {
    const value = options[option as keyof typeof NUMBERS] ?? initial;
    if (Math.floor(value) === value && value >= least && value <= most) return [option, value];
    throw invalid(`${option} is a whole number from ${least} to ${most}`);
  });
  return { ...options, from, onError, ...Object.fromEntries(numbers) };
}

function routeOf(entity: string, handler: Handler<Change>): Route {
  const given = typeof handler === 'function' ? { each: handler } : { ...handler };
  refuseUnknown(given, ['each', 'batch', 'on', 'filter']);
  const { each, batch, on = CHANGE_TYPES, filter } = given as Exclude<Handler<Change>, (change: Change) => unknown>;
  if ((typeof each === 'function') === (typeof batch === 'function'))
    throw invalid(`${entity} needs a function, or an object with one of each and batch`);
  if (!Array.isArray(on) || !on.every((type) => CHANGE_TYPES.includes(type)))
    throw invalid(`${entity}.on is a list of ${CHANGE_TYPES.join(', ')}`);
  return {
    batched: each === undefined,
    wants: (change) => on.includes(change.type) && (!filter || filter(change)),
    handle: batch ?? (async ([change]) => void (await each?.(change as Change))),
  };
}

export function readRoutes(session: Session, handlers: object): Map<string, Route> {
  if (session.options.tenant !== undefined) throw invalid("a trigger sees every tenant, so it cannot use one's client");
  refuseUnknown(handlers, [...session.shared.entities.keys()]);
  if (Object.keys(handlers).length === 0) throw invalid('there are no handlers');
  return new Map(Object.entries(handlers).map(([entity, handler]) => [entity, routeOf(entity, handler)]));
}
