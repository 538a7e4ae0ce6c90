import { problemsIn } from '@keyweave/codegen/problem';
import { defineTable, type EntityOptions } from 'keyweave';
import * as z from 'zod';
import { generateClient } from '../support/client.ts';
import type { Target } from '../support/engines.ts';

type Shape = Record<string, z.core.$ZodType>;

/** A model whose one entity, `Thing`, has an `id` and these fields. */
export function thingModel(name: string, shape: Shape, options: Partial<EntityOptions> = {}) {
  const table = defineTable(name);
  const schema = z.object({ id: z.string(), ...shape });
  return {
    table,
    Thing: table.entity('Thing', { key: { pk: 'T#{id}', sk: 'T' }, ...options, schema } as EntityOptions),
  };
}

/** Opens clients for such models, all on one table. It is created with the first. */
export function thingsOn(target: Target) {
  let name: string | undefined;
  return async (shape: Shape, options?: Partial<EntityOptions>) => {
    const isNew = name === undefined || options?.indexes !== undefined;
    const table = isNew ? target.tableName() : (name as string);
    if (!options?.indexes) name = table;
    const db = generateClient(thingModel(table, shape, options)).createDb(target.engine);
    if (isNew) await db.push();
    const raw = async (id: string) =>
      (await target.engine.send('GetItem', { TableName: table, Key: db.Thing.key({ id }), ConsistentRead: true })).Item;
    return { db, Thing: db.Thing, raw };
  };
}

/** What the compiler says against a model, if anything. */
export function refusalOf(model: Record<string, unknown>): string | undefined {
  try {
    generateClient(model);
    return undefined;
  } catch (error) {
    return problemsIn(error)
      .map(({ message, remedy }) => `${message}. ${remedy}`)
      .join('\n');
  }
}
