import { pick } from '../client/derivations.ts';
import type { Keyring } from '../client/encryption.ts';
import { notReady, refreshReadiness } from '../client/readiness.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { AttributeValue, Item } from '../engine/attribute-value.ts';
import type { Engine, InputOf, OperationName, OutputOf, SendOptions } from '../engine/engine.ts';
import { ServiceError } from '../engine/service-error.ts';
import { valuesEqual } from '../values/compare.ts';
import { shapeOf } from './shape.ts';
import { type Origin, origins, rekeyed, Upgrader } from './upgrader.ts';
import { type Address, addressesIn, wholeRead } from './wire.ts';

const RECHECK_MS = 5000;
const WRITES: readonly string[] = ['PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem', 'TransactWriteItems'];
const REFUSALS = ['ConditionalCheckFailedException', 'TransactionCanceledException'];

interface Subject extends Origin {
  readonly key: Item;
  readonly replaces: boolean;
}

/** Gives each entity that has upgrades its upgrader, and the session an engine that runs them. */
export function withUpgrades(session: Session, keyring: Keyring | undefined): Session {
  for (const entity of session.shared.entities.values())
    if (entity.plan.upgrades) entity.upgrader = new Upgrader(entity, entity.plan.upgrades, keyring);
  return session.with({ engine: new UpgradingEngine(session) });
}

/**
 * Stands under a client whose model has upgrades, and shows it only items in today's shape. A read upgrades what it
 * finds, in memory. A write first upgrades the stored item, as `migrate` would.
 */
class UpgradingEngine implements Engine {
  readonly #checks = new Map<Table, { at: number; done: Promise<void> }>();

  /** `session` is on the client's own engine. */
  constructor(readonly session: Session) {}

  async send<Name extends OperationName>(
    operation: Name,
    input: InputOf<Name>,
    options?: SendOptions,
  ): Promise<OutputOf<Name>> {
    const { engine } = this.session.shared;
    const session = this.session.with({ signal: options?.signal });
    const subjects = addressesIn(operation, input).flatMap((address) => this.#subject(address) ?? []);
    await Promise.all(subjects.map((subject) => this.#recheck(subject)));
    const pending = subjects.filter(({ entity }) => entity.upgrader?.pending().length);
    if (!WRITES.includes(operation))
      return (await this.#read(session, operation, input, options, pending)) as OutputOf<Name>;
    await settleAll(session, pending);
    try {
      return await engine.send(operation, input, options);
    } catch (error) {
      // An older release may have written the item since it was migrated.
      if (!(error instanceof ServiceError && REFUSALS.includes(error.name))) throw error;
      const { Item } = error.details;
      const suspects = subjects.filter(({ entity }) => !Item || shapeOf(Item) < entity.shape);
      if (!(await settleAll(session, suspects))) throw error;
      return engine.send(operation, input, options);
    }
  }

  close(): Promise<void> {
    return this.session.shared.engine.close();
  }

  async #read(
    session: Session,
    operation: OperationName,
    input: object,
    options: SendOptions | undefined,
    pending: readonly Subject[],
  ): Promise<unknown> {
    const { engine } = session.shared;
    // A snapshot cannot be pieced together from two places, so its items are moved first.
    const moving = pending.filter((each) => formerKeys(each).length > 0);
    if (operation === 'TransactGetItems') await settleAll(session, moving);
    // Items only ever move from an old key to a newer one, so looking in that order cannot miss one.
    const unmoved =
      operation === 'TransactGetItems'
        ? []
        : await Promise.all(pending.map((subject) => findUnmoved(session, subject)));
    if (operation === 'GetItem' && unmoved[0]) return { Item: unmoved[0] };
    const { TableName, IndexName } = input as InputOf<'Query'>;
    const index = [
      ...(this.#table(TableName)?.plan.definition.GlobalSecondaryIndexes ?? []),
      ...(this.#table(TableName)?.plan.definition.LocalSecondaryIndexes ?? []),
    ].find((each) => each.IndexName === IndexName);
    // Part of an item does not say what shape it is in. Such an index is read only once its fields are up to date.
    if (index && index.Projection.ProjectionType !== 'ALL') return engine.send(operation, input as never, options);
    // An item that has just moved may not yet show under its new key to any other read.
    const request = wholeRead(operation, input, moving.length > 0 && operation !== 'TransactGetItems');
    const output: unknown = await engine.send(operation, request as never, options);
    if (operation === 'BatchGetItem') return this.#batch(output as OutputOf<'BatchGetItem'>, pending, unmoved);
    if (operation === 'TransactGetItems') {
      const { TransactItems } = input as InputOf<'TransactGetItems'>;
      for (const [position, response] of ((output as OutputOf<'TransactGetItems'>).Responses ?? []).entries())
        if (response?.Item)
          response.Item = this.#upgraded(TransactItems[position]?.Get.TableName as string, response.Item);
      return output;
    }
    const reply = output as { Item?: Item; Items?: Item[] };
    if (reply.Item && isMisplaced(pending, reply.Item)) return { ...reply, Item: undefined };
    if (reply.Item) reply.Item = this.#upgraded(TableName, reply.Item);
    if (reply.Items) reply.Items = reply.Items.map((item) => this.#upgraded(TableName, item));
    return output;
  }

  #batch(
    output: OutputOf<'BatchGetItem'>,
    pending: readonly Subject[],
    unmoved: readonly (Item | undefined)[],
  ): unknown {
    const Responses = Object.fromEntries(
      Object.entries(output.Responses ?? {}).map(([name, items]) => [
        name,
        items.filter((item) => !isMisplaced(pending, item)).map((item) => this.#upgraded(name, item)),
      ]),
    );
    for (const [position, { entity, key }] of pending.entries()) {
      const item = unmoved[position];
      const { name } = entity.table;
      if (item) Responses[name] = [...(Responses[name] ?? []).filter((other) => !isAt(other, key)), item];
    }
    return { ...output, Responses };
  }

  #table(name: string): Table | undefined {
    return this.session.shared.tables.find((table) => table.name === name);
  }

  #upgraded(tableName: string, item: Item): Item {
    const entity = this.#table(tableName)?.entities.find(({ upgrader, plan }) => upgrader && plan.owns(item));
    return entity?.upgrader?.upgrade(item) ?? item;
  }

  #subject({ tableName, item, replaces }: Address): Subject | undefined {
    const table = this.#table(tableName);
    const origin = table && origins.get(item[table.partitionKey] as AttributeValue);
    return origin && { ...origin, key: pick(item, table.keyAttributes), replaces };
  }

  /** Learns, now and then, whether the migration has finished. From then on a request costs nothing extra. */
  async #recheck({ entity: { table, upgrader } }: Subject): Promise<void> {
    if (!upgrader?.pending().length) return;
    let check = this.#checks.get(table);
    if (!check || Date.now() - check.at > RECHECK_MS) {
      // A failure leaves the careful path in force, and the request itself reports what is wrong.
      check = { at: Date.now(), done: refreshReadiness(this.session, table).catch(() => undefined) };
      this.#checks.set(table, check);
    }
    await check.done;
  }
}

function isAt(item: Item, key: Item): boolean {
  return Object.keys(key).every((attribute) => valuesEqual(item[attribute], key[attribute]));
}

/** Whether an item lies under a key that was asked for only because it has yet to move away. */
function isMisplaced(subjects: readonly Subject[], item: Item): boolean {
  return subjects.some(
    ({ entity, key }) =>
      entity.plan.owns(item) &&
      entity.upgrader?.mayMove(item) &&
      isAt(item, key) &&
      !isAt(rekeyed(entity, entity.upgrader.upgrade(item)), key),
  );
}

function formerKeys({ entity, values }: Subject): Item[] {
  const keys = (entity.upgrader as Upgrader).formerKeys(values);
  if (!keys) throw notReady(`Finding a ${entity.name} by its new key`);
  return keys;
}

async function findUnmoved(session: Session, subject: Subject): Promise<Item | undefined> {
  const { entity, key } = subject;
  for (const former of formerKeys(subject)) {
    const stored = await session.readConsistently(entity.table, former);
    if (!stored || !entity.plan.owns(stored) || shapeOf(stored) >= entity.shape) continue;
    const item = rekeyed(entity, (entity.upgrader as Upgrader).upgrade(stored));
    if (isAt(item, key)) return item;
  }
  return undefined;
}

/** Says whether any item was in an older shape. */
async function settleAll(session: Session, subjects: readonly Subject[]): Promise<boolean> {
  if (subjects.length === 0) return false;
  const { settle } = await import('../migrate/settle.ts');
  const outcomes = await Promise.all(
    subjects.map(async (subject) => {
      let wasOld = false;
      for (const key of formerKeys(subject)) wasOld = (await settle(session, subject.entity, key, false)) || wasOld;
      return (await settle(session, subject.entity, subject.key, subject.replaces)) || wasOld;
    }),
  );
  return outcomes.includes(true);
}
