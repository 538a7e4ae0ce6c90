import type { Item } from '../engine/attribute-value.ts';
import type { Engine } from '../engine/engine.ts';
import { invalidInput, KeyweaveError } from '../errors.ts';
import type { MigrateOptions, MigrateResult } from '../migrate/types.ts';
import { fingerprint } from '../model/fingerprint.ts';
import type { Difference } from '../push/diff.ts';
import type { PushOptions, PushResult } from '../push/push.ts';
import type { Inputs } from './batches/write-inputs.ts';
import type { BatchResult } from './batches/write-many.ts';
import { Keyring } from './encryption.ts';
import type { Entity } from './entity.ts';
import { EntityMethods } from './entity-client.ts';
import { metered } from './measure.ts';
import { onDemand } from './on-demand.ts';
import type { CollectionPlan, TablePlan, Values } from './plan.ts';
import { CollectionBuilder } from './reads/query.ts';
import type { Target } from './reads/source.ts';
import { Session } from './session.ts';
import { staleClient, Table } from './table.ts';
import type { CallOptions, DbOptions, Measured } from './types.ts';
import { transact } from './writes/transact.ts';

const SESSION = Symbol.for('keyweave.session');

/** The session under a client, for commands and services that work on any model. */
export function sessionOf(db: object): Session {
  return (db as DbMethods)[SESSION];
}

/** What `db` is, less its entities and collections. Its documented types are in types.ts. */
class DbMethods {
  readonly [SESSION]: Session;

  constructor(session: Session) {
    this[SESSION] = session;
  }

  #view(options: Parameters<Session['with']>[0]): this {
    return new (this.constructor as new (session: Session) => this)(this[SESSION].with(options));
  }

  with(options: CallOptions): this {
    const { signal, timeoutMs, coalesce, ...unknown } = options;
    const outer = this[SESSION].options;
    if (Object.keys(unknown).length > 0) throw invalidInput(`db.with has no option "${Object.keys(unknown)[0]}"`);
    if (timeoutMs !== undefined && !(Number.isInteger(timeoutMs) && timeoutMs > 0))
      throw invalidInput('timeoutMs must be a whole number above 0');
    return this.#view({
      signal: signal && outer.signal ? AbortSignal.any([signal, outer.signal]) : (signal ?? outer.signal),
      timeoutMs: timeoutMs ?? outer.timeoutMs,
      coalesce: coalesce ?? outer.coalesce,
    });
  }

  tenant(tenant: unknown): this {
    if (tenant === undefined || tenant === null || tenant === '')
      throw invalidInput('db.tenant needs the id of a tenant');
    if (this[SESSION].options.tenant !== undefined) throw invalidInput('This client already belongs to a tenant');
    return this.#view({ tenant });
  }

  async measure<Result>(work: (db: this) => Result): Promise<Measured<Awaited<Result>>> {
    const { engine, capacity } = metered(this[SESSION].options.engine);
    return { result: await work(this.#view({ engine })), capacity };
  }

  transact(describe: (tx: object) => unknown): Promise<void> {
    return transact(this[SESSION], describe);
  }

  async transactGet(keys: unknown): Promise<unknown> {
    return (await onDemand()).transactGet(this[SESSION], keys);
  }

  async getMany(keys: unknown, options?: { consistent?: boolean }): Promise<unknown> {
    return (await onDemand()).getMany(this[SESSION], keys, { consistent: options?.consistent === true });
  }

  async writeMany(writes: Inputs<Values>): Promise<BatchResult> {
    return (await onDemand()).writeMixed(this[SESSION], writes);
  }

  parse(item: Item | undefined): { entity: string; item: unknown } | undefined {
    const entity = item && [...this[SESSION].shared.entities.values()].find(({ plan }) => plan.owns(item));
    return entity && { entity: entity.name, item: new EntityMethods(this[SESSION], entity).parse(item) };
  }

  // These three are loaded when called, as most processes never call them.
  async push(options?: PushOptions): Promise<PushResult> {
    return (await import('../push/push.ts')).push(this[SESSION], options);
  }

  async diff(): Promise<Difference[]> {
    return (await import('../push/diff.ts')).diff(this[SESSION]);
  }

  async migrate(options?: MigrateOptions): Promise<MigrateResult> {
    return (await import('../migrate/migrate.ts')).migrate(this[SESSION], options);
  }

  close(): Promise<void> {
    return this[SESSION].shared.engine.close();
  }
}

function collectionTarget(table: Table, { name, pattern }: CollectionPlan): Target {
  const entities = table.membersOf(name);
  const index = table.plan.model.collections.find((collection) => collection.name === name)?.options.index;
  const requires = index === undefined ? [] : entities.flatMap((entity) => entity.plan.patterns[index]?.id ?? []);
  return { label: name, entities, pattern, requires };
}

/** Members are made on first use, so that a view of a large model costs no more than one of a small model. */
function defineLazily(prototype: object, name: string, make: (session: Session) => unknown): void {
  Object.defineProperty(prototype, name, {
    enumerable: true,
    get(this: DbMethods): unknown {
      const value = make(this[SESSION]);
      Object.defineProperty(this, name, { value, enumerable: true });
      return value;
    },
  });
}

function checkSetup(plans: readonly TablePlan[], engine: Engine, options: DbOptions): void {
  if (typeof engine?.send !== 'function')
    throw new KeyweaveError('InvalidConfig', 'createDb needs an engine, such as postgres() or aws()');
  for (const [name, value] of Object.entries(options)) {
    // An unset environment variable must not quietly point a client at other tables, or leave it without its secrets.
    const cause = !OPTIONS.includes(name) ? 'is not an option' : value === undefined ? 'is undefined' : undefined;
    if (cause) throw new KeyweaveError('InvalidConfig', `createDb: ${name} ${cause}`);
  }
  for (const plan of plans) if (!plan.model || fingerprint(plan.model) !== plan.fingerprint) throw staleClient(plan);
}

const OPTIONS = ['tablePrefix', 'cursorSecret', 'encryptionKeys', 'now'];

/** What a generated `createDb` calls. It passes `withUpgrades` if the model has any, so other bundles lack their code. */
export function connect<Db>(
  plans: readonly TablePlan[],
  engine: Engine,
  options: DbOptions = {},
  withUpgrades?: (session: Session, keyring: Keyring | undefined) => Session,
): Db {
  checkSetup(plans, engine, options);
  const { tablePrefix = '', cursorSecret, encryptionKeys, now = (): number => Date.now() } = options;
  const keyring = encryptionKeys === undefined ? undefined : new Keyring('encryptionKeys', encryptionKeys);
  const tables = plans.map((plan) => new Table(plan, tablePrefix, keyring));
  const entities = new Map<string, Entity>(
    tables.flatMap((table) => table.entities.map((entity) => [entity.name, entity])),
  );
  class Client extends DbMethods {}
  for (const entity of entities.values())
    defineLazily(Client.prototype, entity.name, (session) => new EntityMethods(session, entity));
  for (const table of tables) {
    for (const collection of table.plan.collections) {
      const target = collectionTarget(table, collection);
      defineLazily(
        Client.prototype,
        collection.name,
        (session) => (given: unknown) => new CollectionBuilder(session, target, { given }),
      );
    }
  }
  const cursorKeyring = cursorSecret === undefined ? undefined : new Keyring('cursorSecret', cursorSecret);
  const session = new Session({ engine, tables, entities, cursorKeyring, now, turns: new Map() }, { engine });
  return new Client(withUpgrades?.(session, keyring) ?? session) as Db;
}
