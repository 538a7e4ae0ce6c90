import type { Item } from '../engine/attribute-value.ts';
import { invalidInput } from '../errors.ts';
import type { Inputs } from './batches/write-inputs.ts';
import type { BatchResult } from './batches/write-many.ts';
import type { Entity } from './entity.ts';
import { onDemand } from './on-demand.ts';
import type { Pattern, Values } from './plan.ts';
import { GET_OPTIONS, type GetArguments, get, getRequest, storedKey } from './reads/get.ts';
import { QueryBuilder } from './reads/query.ts';
import type { Target } from './reads/source.ts';
import type { Session } from './session.ts';
import { scoped } from './tenant.ts';
import { Attempt } from './writes/attempt.ts';
import { checkOptions } from './writes/intent.ts';
import { intentFor, type Verb, type WriteArguments } from './writes/intents.ts';
import { singleRequest, type Wanted, write } from './writes/write.ts';

type Written = Promise<Values | undefined>;

function targetOf(entity: Entity, method: string, pattern: Pattern | undefined): Target {
  return {
    label: `${entity.name}.${method}`,
    entities: [entity],
    pattern,
    requires: pattern?.index && pattern.id ? [pattern.id] : [],
  };
}

/** What `db.Order` is. Its documented types are in types.ts. */
export class EntityMethods {
  readonly #session: Session;
  readonly #entity: Entity;
  readonly #primary: Target;

  constructor(session: Session, entity: Entity) {
    this.#session = session;
    this.#entity = entity;
    this.#primary = targetOf(entity, 'query', entity.plan.key);
    for (const [name, pattern] of Object.entries(entity.plan.patterns)) {
      const target = targetOf(entity, name, pattern);
      Object.assign(this, { [name]: (given: unknown) => new QueryBuilder(session, target, { given }) });
    }
  }

  #write(verb: Verb, subject: unknown, options: WriteArguments | undefined): Written {
    try {
      return write(
        this.#session,
        intentFor(this.#session, this.#entity, verb, subject, options),
        this.#wanted(verb, options),
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #wanted(verb: Verb, options: WriteArguments | undefined): Wanted {
    const wanted = options?.return ?? (verb === 'delete' ? 'none' : 'new');
    if (wanted === 'old' || wanted === 'none' || (wanted === 'new' && verb !== 'delete')) return wanted;
    throw invalidInput(`${this.#entity.name}.${verb}: "return" is 'old' or 'none'`);
  }

  create(item: unknown, options?: WriteArguments): Written {
    return this.#write('create', item, options);
  }

  put(item: unknown, options?: WriteArguments): Written {
    return this.#write('put', item, options);
  }

  update(key: unknown, changes: WriteArguments): Written {
    return this.#write('update', key, changes);
  }

  upsert(key: unknown, changes?: WriteArguments): Written {
    return this.#write('upsert', key, changes);
  }

  delete(key: unknown, options?: WriteArguments): Written {
    return this.#write('delete', key, options);
  }

  get(key: unknown, options?: GetArguments): Promise<Values | undefined> {
    return get(this.#session, this.#entity, key, options);
  }

  async getMany(keys: Inputs, options?: GetArguments): Promise<(Values | undefined)[]> {
    const { name } = this.#entity;
    checkOptions(this.#entity, 'getMany', options, GET_OPTIONS);
    const { getMany } = await onDemand();
    return (await getMany(this.#session, { [name]: keys }, options))[name] as Values[];
  }

  async putMany(items: Inputs): Promise<BatchResult> {
    return (await onDemand()).writeEach(this.#session, this.#entity, 'put', items);
  }

  async deleteMany(keys: Inputs): Promise<BatchResult> {
    return (await onDemand()).writeEach(this.#session, this.#entity, 'delete', keys);
  }

  query(given: unknown): QueryBuilder {
    return new QueryBuilder(this.#session, this.#primary, { given });
  }

  scan(): QueryBuilder {
    return new QueryBuilder(this.#session, targetOf(this.#entity, 'scan', undefined), { given: undefined });
  }

  key(key: unknown): Item {
    return storedKey(this.#session, this.#entity, key);
  }

  parse(item: Item | undefined): Values | undefined {
    const entity = this.#entity;
    return item && entity.plan.owns(item)
      ? entity.visible(scoped(this.#session, entity, entity.decode(item)))
      : undefined;
  }

  params(
    verb: Verb | 'get',
    subject: unknown,
    options?: WriteArguments & GetArguments,
  ): { operation: string; input: unknown } {
    const session = this.#session;
    const entity = this.#entity;
    if (verb === 'get') return { operation: 'GetItem', input: getRequest(session, entity, subject, options) };
    const plan = new Attempt(session, intentFor(session, entity, verb, subject, options)).planNow();
    if (!plan || plan.markers?.length)
      throw invalidInput(
        `${entity.name}.${verb}: this call is not a single request, as it reads the item first or keeps a unique value`,
      );
    return singleRequest(plan, this.#wanted(verb, options));
  }
}
