import { mapLimited } from '../client/batches/map-limited.ts';
import { sessionOf } from '../client/connect.ts';
import type { Table } from '../client/table.ts';
import { KeyweaveError } from '../errors.ts';
import type { AnyDb } from './change.ts';
import { Consumer, type Tally } from './consumer.ts';
import { type DeadLetter, keepDeadLetter, listDeadLetters, removeDeadLetter } from './dead-letters.ts';
import { Delivery, type DeliveryContext } from './delivery.ts';
import { type LambdaHandler, type LambdaOptions, lambdaHandler } from './lambda.ts';
import { type Handlers, readRoutes, readSettings, type TriggerOptions } from './options.ts';
import { stoppable } from './pause.ts';
import { StateTable } from './state-table.ts';

export interface StopOptions {
  /** Lets the handler calls under way finish, checkpoints them, and returns. */
  signal?: AbortSignal;
}

export interface Trigger {
  /** Polls for changes until the signal. Run it in as many processes as you like: each shard goes to one. */
  run(options?: StopOptions): Promise<Tally>;
  /** Handles the changes that are waiting, and returns. `busyShards` counts those that another consumer holds. */
  drain(options?: StopOptions): Promise<Tally & { busyShards: number }>;
  /** The same handlers as a Lambda function for the table's stream. */
  lambda(options?: LambdaOptions): LambdaHandler;
  /** The changes that ran out of retries, oldest first for each table. */
  deadLetters(): AsyncIterable<DeadLetter>;
  /** Gives each dead letter to its handler once more, and removes those that it takes. */
  redrive(): Promise<Tally>;
  /** Removes a dead letter unhandled. */
  discard(letter: DeadLetter): Promise<void>;
}

function total(tallies: readonly Tally[]): Tally {
  const sum = (count: keyof Tally): number => tallies.reduce((all, each) => all + each[count], 0);
  return { handled: sum('handled'), deadLetters: sum('deadLetters') };
}

/**
 * Runs code after items change. Each change is delivered at least once, and an item's changes in order.
 * Checkpoints and dead letters are kept under `name`. The table needs `stream: true`.
 *
 * @example
 * const receipts = defineTrigger(db, 'receipts', {
 *   Order: async (change) => {
 *     if (change.type === 'insert') await sendReceipt(change.new);
 *   },
 * });
 * await receipts.run({ signal });
 */
export function defineTrigger<Db extends AnyDb>(
  db: Db,
  name: string,
  handlers: Handlers<NoInfer<Db>>,
  options: TriggerOptions = {},
): Trigger {
  const session = sessionOf(db);
  const settings = readSettings(name, options);
  const routes = readRoutes(session, handlers);
  const states = session.shared.tables
    .filter(({ entities }) => entities.some((entity) => routes.has(entity.name)))
    .map((table) => new StateTable(session, table, settings.stateTable ?? `${table.name}.triggers`, name));
  const stateOf = (table: Table | undefined): StateTable[] => states.filter(({ source }) => source === table);

  const context: DeliveryContext = {
    routes,
    settings,
    async giveUp(failure): Promise<void> {
      const { entity, record, error: cause } = failure;
      await keepDeadLetter(stateOf(entity.table)[0] as StateTable, failure);
      const message = `Trigger "${name}" gave up on the change ${record.eventID} to ${entity.name}, and kept it as a dead letter`;
      settings.onError(new KeyweaveError('TriggerFailed', message, { cause, entity: entity.name }));
    },
  };

  /** One table's failure stops the others. */
  function consume<Result>(
    { signal }: StopOptions,
    work: (consumer: Consumer, stop: AbortController) => Promise<Result>,
  ): Promise<[Tally, Result[]]> {
    const consumers = states.map((state) => new Consumer(state, context, settings));
    return stoppable(signal, async (stop) => {
      const results = await mapLimited(consumers, consumers.length, (consumer) =>
        work(consumer, stop).catch((error) => {
          stop.abort();
          throw error;
        }),
      );
      return [total(consumers.map(({ tally }) => tally)), results];
    });
  }

  return {
    run: async (stop = {}) => (await consume(stop, (consumer, controller) => consumer.run(controller)))[0],
    async drain(stop = {}) {
      const [tally, busy] = await consume(stop, (consumer, { signal }) => consumer.drain(signal));
      return { ...tally, busyShards: busy.reduce((all, each) => all + each, 0) };
    },
    lambda: (lambdaOptions = {}) => lambdaHandler(db, context, lambdaOptions, settings.onError),
    async *deadLetters() {
      for (const state of states) yield* listDeadLetters(state);
    },
    async redrive() {
      const once = { ...context, settings: { ...settings, retries: 0 } };
      const tally = { handled: 0, deadLetters: 0 };
      for (const state of states) {
        for await (const { record, entity } of listDeadLetters(state)) {
          const delivery = new Delivery(once, [record], new AbortController().signal);
          await delivery.run(() => state.source.entities);
          tally.handled += delivery.handled;
          if (delivery.givenUp > 0 || !routes.has(entity)) tally.deadLetters++;
          else await removeDeadLetter(state, record);
        }
      }
      return tally;
    },
    async discard({ entity, record }) {
      for (const state of stateOf(session.shared.entities.get(entity)?.table)) await removeDeadLetter(state, record);
    },
  };
}
