import type { CollectionOptions, EntityOptions, ObjectSchema, TableOptions } from './options.ts';

export interface EntityModel<Schema extends ObjectSchema = ObjectSchema> {
  readonly kind: 'keyweave.entity';
  readonly name: string;
  readonly table: TableModel;
  readonly schema: Schema;
  readonly options: EntityOptions;
}

export interface CollectionModel {
  readonly kind: 'keyweave.collection';
  readonly name: string;
  readonly table: TableModel;
  readonly members: readonly EntityModel[];
  readonly options: CollectionOptions;
}

export interface TableModel {
  readonly kind: 'keyweave.table';
  readonly name: string;
  readonly options: TableOptions;
  readonly entities: readonly EntityModel[];
  readonly collections: readonly CollectionModel[];
  /**
   * Declares a kind of item. Its name starts with a capital, and becomes `db.<Name>`.
   *
   * @example
   * export const Order = shop.entity('Order', {
   *   schema: z.object({ customerId: z.string(), orderId: z.string() }),
   *   key: { pk: 'CUSTOMER#{customerId}', sk: 'ORDER#{orderId}' },
   * });
   */
  entity<Schema extends ObjectSchema>(name: string, options: EntityOptions<Schema>): EntityModel<Schema>;
  /** Declares entities that share a partition, so that `db.<Name>(key)` reads them in one query. */
  collection(name: string, members: readonly EntityModel[], options?: CollectionOptions): CollectionModel;
}

/** Declares a table. Declarations are only recorded here; `keyweave generate` checks them. */
export function defineTable(name: string, options: TableOptions = {}): TableModel {
  const entities: EntityModel[] = [];
  const collections: CollectionModel[] = [];
  const table: TableModel = {
    kind: 'keyweave.table',
    name,
    options,
    entities,
    collections,
    entity<Schema extends ObjectSchema>(name: string, options: EntityOptions<Schema>): EntityModel<Schema> {
      const entity: EntityModel<Schema> = {
        kind: 'keyweave.entity',
        name,
        table,
        schema: options?.schema,
        options: options as unknown as EntityOptions,
      };
      entities.push(entity);
      return entity;
    },
    collection(name: string, members: readonly EntityModel[], options: CollectionOptions = {}): CollectionModel {
      const collection: CollectionModel = { kind: 'keyweave.collection', name, table, members, options };
      collections.push(collection);
      return collection;
    },
  };
  return table;
}

export interface TimestampFields {
  created: string | undefined;
  updated: string | undefined;
}

export function timestampFields({ timestamps }: EntityOptions): TimestampFields {
  if (timestamps === true) return { created: 'createdAt', updated: 'updatedAt' };
  return timestamps ? { created: timestamps.created, updated: timestamps.updated } : NO_TIMESTAMPS;
}

const NO_TIMESTAMPS: TimestampFields = { created: undefined, updated: undefined };

export function uniqueConstraints({ unique = [] }: EntityOptions): (readonly string[])[] {
  return unique.map((constraint) => (typeof constraint === 'string' ? [constraint] : constraint));
}
