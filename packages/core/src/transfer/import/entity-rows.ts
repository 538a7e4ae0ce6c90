import { $ZodDate, $ZodNumber, type $ZodType } from 'zod/v4/core';
import type { Entity } from '../../client/entity.ts';
import type { Values } from '../../client/plan.ts';
import { parse } from '../../client/validation.ts';
import { managedFields } from '../../client/writes/managed-fields.ts';
import { parseItem } from '../../client/writes/put.ts';
import { getOwn, type Item } from '../../engine/attribute-value.ts';
import { childrenOf, definitionOf } from '../../model/zod-shape.ts';
import { valuesEqual } from '../../values/compare.ts';
import { at, type Reading, readValue } from '../fields/read-value.ts';
import { looseName } from '../formats/csv-header.ts';
import { type RowContent, RowProblem } from '../formats/row.ts';
import { ImportIntent } from './import-intent.ts';

const NUMBER = new $ZodNumber({ type: 'number' });
const DATE = new $ZodDate({ type: 'date' });

/** Whether a schema's output may be no input of its own. */
function transforms(schema: $ZodType): boolean {
  const parts = new Set([schema]);
  for (const part of parts) for (const child of childrenOf(part)) parts.add(child);
  return [...parts].some((part) => definitionOf(part).type === 'pipe');
}

/** Turns rows into writes of one entity. */
export class EntityRows {
  readonly #fields: readonly string[];
  /** The schema of each field that a row can give. Derived fields are computed again. */
  readonly #schemas: Map<string, $ZodType>;
  readonly #history: readonly string[];
  readonly #checked: readonly string[];
  /** Attributes that the client computes, so that a file's are never taken. */
  readonly #computed: Set<string>;
  readonly #fieldOf = new Map<string, string | undefined>();

  constructor(
    readonly entity: Entity,
    readonly reading: Reading,
    readonly overwrite: boolean,
  ) {
    const { options, timestamps, table, schema } = entity;
    this.#fields = Object.keys(entity.plan.members);
    this.#schemas = new Map(Object.entries(schema._zod.def.shape));
    this.#checked = [...this.#schemas].filter(([, each]) => !transforms(each)).map(([field]) => field);
    this.#history = [options.version, timestamps.created, timestamps.updated].filter((field) => field !== undefined);
    for (const field of this.#history) this.#schemas.set(field, field === options.version ? NUMBER : DATE);
    this.#computed = new Set([
      ...table.plan.definition.AttributeDefinitions.map(({ AttributeName }) => AttributeName),
      ...managedFields(entity).map((field) => entity.attributeOf(field)),
      table.ttlAttribute,
    ]);
  }

  /** For a row of the entity's fields. */
  fromFields({ item, typing, continental }: RowContent): ImportIntent {
    const reading = { ...this.reading, continental, isCell: typing === 'text' };
    const input: Values = {};
    for (const [name, value] of Object.entries(item)) {
      const field = this.#field(name);
      const schema = field === undefined ? undefined : this.#schemas.get(field);
      if (field === undefined || !schema) continue;
      if (Object.hasOwn(input, field)) throw new RowProblem(`${field} is given twice`);
      input[field] = at(field, () => readValue(schema, value, reading));
    }
    if (reading.isCell) {
      for (const [field, schema] of this.#schemas)
        if (!Object.hasOwn(input, field) && !schema._zod.optin && this.entity.path(field).codec.nullable)
          input[field] = null;
    }
    return this.#intent(parseItem(this.entity, input), input, {});
  }

  /** For an item as it was stored. Its fields were transformed when it was first written, and are not again. */
  fromStored(item: Item, validate: boolean): ImportIntent {
    const { entity } = this;
    const values = entity.decode(item);
    if (validate) this.#validate(values);
    const attributes = Object.fromEntries(Object.entries(item).filter(([name]) => !this.#computed.has(name)));
    const intent = this.#intent(values, values, attributes);
    if (!entity.table.keyAttributes.every((name) => valuesEqual(intent.key[name], item[name])))
      throw new RowProblem(`its key is not the one that the fields of this ${entity.name} give`);
    return intent;
  }

  #validate(values: Values): void {
    const { entity } = this;
    if (this.#checked.length + this.#history.length === this.#schemas.size) parseItem(entity, values);
    else
      for (const field of this.#checked)
        parse(entity.name, this.#schemas.get(field) as $ZodType, getOwn(values, field), entity.path(field));
  }

  #intent(values: Values, given: Values, attributes: Item): ImportIntent {
    const history: Values = {};
    for (const field of this.#history) if (given[field] != null) history[field] = given[field];
    const { version } = this.entity.options;
    if (version && version in history && !(Number.isSafeInteger(history[version]) && Number(history[version]) >= 0))
      throw new RowProblem(`${version}: expected a whole number`);
    return new ImportIntent(this.entity, values, { history, attributes }, this.overwrite);
  }

  #field(name: string): string | undefined {
    if (this.#fieldOf.has(name)) return this.#fieldOf.get(name);
    const alike = this.#fields.filter((field) => looseName(field) === looseName(name));
    const field = this.#fields.includes(name) ? name : alike.length === 1 ? alike[0] : undefined;
    if (field !== undefined) this.#fieldOf.set(name, field);
    else if (!this.reading.ignoreUnknown)
      throw new RowProblem(`${this.entity.name} has no field "${name}". Pass --ignore-unknown to leave it out`);
    return field;
  }
}
