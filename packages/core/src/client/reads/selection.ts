import { type Item, setOwn } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import { SHAPE_ATTRIBUTE } from '../../upgrade/shape.ts';
import type { Entity } from '../entity.ts';
import type { Expression } from '../expression.ts';
import { type Path, valueAt } from '../paths.ts';
import type { Values } from '../plan.ts';

/** Which parts of an entity's items a read returns. */
export class Selection {
  /** The top-level fields that are decoded, where that is not all of them. */
  readonly fields: readonly string[] | undefined;
  readonly #nested: readonly Path[] | undefined;

  constructor(
    readonly entity: Entity,
    /** The paths that the caller named. Hidden fields are returned only when named. */
    readonly selected?: readonly string[],
    /** The fields that the index holds. */
    projected?: readonly string[],
  ) {
    if (selected === undefined) {
      this.fields = projected?.filter((field) => !entity.options.hidden?.includes(field));
      return;
    }
    if (!Array.isArray(selected) || !selected.every((text) => typeof text === 'string'))
      throw invalidInput(`${entity.name}: select takes field names`);
    const paths = selected.map((text) => entity.path(text));
    for (const { steps, text, field } of paths) {
      if (steps.some((step) => typeof step === 'number'))
        throw invalidInput(`${entity.name}: select cannot take one element of a list (${text})`);
      checkProjected(entity, projected, field);
    }
    this.fields = [...new Set(paths.map((path) => path.field))];
    this.#nested = paths.some((path) => path.parent) ? paths : undefined;
  }

  shows(field: string): boolean {
    return this.fields ? this.fields.includes(field) : !this.entity.options.hidden?.includes(field);
  }

  present(item: Item): Values {
    const { entity, fields } = this;
    if (!fields) return entity.visible(entity.decode(item));
    const values = entity.decodeFields(item, fields);
    return this.#nested ? narrowed(values, this.#nested) : values;
  }
}

export function checkProjected(entity: Entity, projected: readonly string[] | undefined, field: string): void {
  if (projected?.includes(field) === false) {
    throw invalidInput(`${entity.name}.${field} is not in this index. Add it to the pattern's "project"`, {
      entity: entity.name,
      fields: [field],
    });
  }
}

function narrowed(values: Values, paths: readonly Path[]): Values {
  const result: Values = {};
  for (const { steps } of paths) {
    let target = result;
    for (const [depth, step] of (steps as string[]).entries()) {
      const value = valueAt(values, steps.slice(0, depth + 1));
      if (value === undefined) break;
      if (value === null || depth === steps.length - 1) {
        setOwn<unknown>(target, step, value);
        break;
      }
      if (!Object.hasOwn(target, step)) setOwn<unknown>(target, step, {});
      target = target[step] as Values;
    }
  }
  return result;
}

/** Fetches the fields, and what it takes to tell whose an item is and where it stands. Capacity is the same either way. */
export function projectionText(
  entity: Entity,
  expression: Expression,
  fields: readonly string[],
  keyAttributes: readonly string[],
  isWhole = true,
): string {
  const { ttl } = entity.options;
  const attributes = [...fields, ...(ttl === undefined ? [] : [ttl])].map((field) => entity.attributeOf(field));
  const wanted = new Set([...keyAttributes, ...Object.keys(entity.plan.marker), ...attributes]);
  // A projected index lacks it, and a global one refuses a request for what it lacks.
  if (isWhole) wanted.add(SHAPE_ATTRIBUTE);
  return [...wanted].map((attribute) => expression.name(attribute)).join(', ');
}
