import type { EntityModel } from './define-table.ts';

type Inside<Value, Step> = Step extends null
  ? Value extends ReadonlyMap<unknown, infer Element> | Iterable<infer Element>
    ? Value extends ReadonlyMap<unknown, infer Mapped>
      ? Mapped
      : Element
    : Value[keyof Value]
  : Value extends unknown
    ? Value[Step & keyof Value]
    : never;

type At<Value, Steps> = Steps extends [infer Step, ...infer Rest] ? At<NonNullable<Inside<Value, Step>>, Rest> : Value;

/** The type at a place in an entity's items, for a class that generated code cannot name. `null` is any element. */
export type OutputAt<Entity extends Pick<EntityModel, 'schema'>, Steps> = At<Entity['schema']['_zod']['output'], Steps>;
