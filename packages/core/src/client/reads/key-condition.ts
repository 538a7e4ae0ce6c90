import { isPlainObject } from '../../codecs/containers.ts';
import { checkedText } from '../../codecs/scalars.ts';
import type { Item } from '../../engine/attribute-value.ts';
import { invalidInput } from '../../errors.ts';
import type { KeyEncoding } from '../../keys/encodings.ts';
import { afterPrefix, type Limit, type Range } from '../../keys/range.ts';
import type { Entity } from '../entity.ts';
import type { KeyPart, Pattern, SortTemplate, Values } from '../plan.ts';
import { normalise, normaliseFragment } from '../validation.ts';

export interface Bound {
  readonly fields: unknown;
  readonly inclusive: boolean;
}

/** What a caller asked of a key, in fields. */
export interface KeyQuestion {
  readonly given: unknown;
  readonly lower?: Bound;
  readonly upper?: Bound;
  readonly prefix?: { readonly fields: unknown };
}

/** The same in stored keys. */
export interface KeyCondition {
  /** Attributes with one value: the partition key's, then leading sort attributes. */
  readonly equal: Item;
  /** The sort attribute that `range` applies to. */
  readonly attribute: string | undefined;
  readonly range: Range;
  /** The fields that the caller gave. */
  readonly known: Values;
}

export function keyCondition(entity: Entity, label: string, pattern: Pattern, question: KeyQuestion): KeyCondition {
  return new KeyConditionBuilder(entity, label, pattern).build(question);
}

class KeyConditionBuilder {
  constructor(
    readonly entity: Entity,
    readonly label: string,
    readonly pattern: Pattern,
  ) {}

  build({ given = {}, lower, upper, prefix }: KeyQuestion): KeyCondition {
    const { entity, pattern } = this;
    const fields = this.#object(given);
    const known: Values = {};
    const open: string[] = [];
    const equal: Item = {};
    let ranged: KeyPart | undefined;
    for (const [position, part] of pattern.parts.entries()) {
      const isPartition = position < pattern.partitionParts;
      for (const field of part.fields) {
        if (Object.hasOwn(known, field) || open.includes(field)) continue;
        if (!isPartition && !Object.hasOwn(fields, field)) open.push(field);
        else if (open.length > 0)
          this.#refuse(`${field} cannot be given without ${open[0]}, which comes before it in the sort key`);
        else known[field] = entity.keyValue(field, fields[field]);
      }
      if (open.length === 0 && !part.template?.open) equal[part.attribute] = entity.build(part, known);
      else ranged ??= part;
    }
    for (const field in fields) {
      if (!Object.hasOwn(known, field))
        this.#refuse(`${JSON.stringify(field)} is not part of this key. Test other fields with where()`);
    }
    if (prefix && (lower || upper)) this.#refuse('beginsWith cannot be combined with another bound');
    if ((lower || upper || prefix) && open.length === 0)
      this.#refuse('the whole key is given, so there is nothing left to bound');
    if (!ranged) return { equal, attribute: undefined, range: {}, known };
    try {
      const range = prefix
        ? this.#prefixRange(ranged, known, open, prefix.fields)
        : this.#range(ranged, known, open, lower, upper);
      return { equal, attribute: ranged.attribute, range, known };
    } catch (error) {
      throw entity.unstorable(error, open);
    }
  }

  #range(
    part: KeyPart,
    known: Values,
    open: readonly string[],
    lower: Bound | undefined,
    upper: Bound | undefined,
  ): Range {
    const { template } = part;
    const start = template ? this.#start(part, template, known) : undefined;
    const prefix = start ? start.text + start.literal : '';
    if (!lower && !upper) {
      if (!start || prefix === '') return {};
      return start.literal === '' ? { lower: at(prefix, true), upper: at(`${prefix}$`, true) } : { prefix };
    }
    const after = afterPrefix(prefix);
    return {
      lower: lower ? this.#limit(part, known, open, lower, true) : prefix === '' ? undefined : at(prefix, true),
      upper: upper ? this.#limit(part, known, open, upper, false) : after === undefined ? undefined : at(after, true),
    };
  }

  #limit(part: KeyPart, known: Values, open: readonly string[], { fields, inclusive }: Bound, isLower: boolean): Limit {
    const { template } = part;
    const names = this.#boundFields(part, open, fields);
    const values = { ...known };
    for (const field of names) {
      if (template?.unordered?.includes(field))
        this.#refuse(`${field} is not stored in order in this key, so a range on it could be wrong. Use where()`);
      values[field] = normalise(this.entity.path(field), (fields as Values)[field]);
    }
    if (!template || (!template.open && part.fields.every((field) => Object.hasOwn(values, field)))) {
      return { value: part.build(values), inclusive };
    }
    // Keys that start with these fields lie from `text` up to `end`. Only in a collection can either be a key itself.
    const { text, literal } = this.#start(part, template, values);
    if (isLower === inclusive) return at(text, isLower || !template.open);
    return at(literal === '' ? `${text}$` : (afterPrefix(text + literal) as string), true);
  }

  #prefixRange(part: KeyPart, known: Values, open: readonly string[], fields: unknown): Range {
    const { entity } = this;
    const names = this.#boundFields(part, open, fields);
    const last = names.at(-1) as string;
    const path = entity.path(last);
    if (path.codec.kind !== 'text') this.#refuse(`beginsWith needs text, which ${last} is not`);
    const values = { ...known };
    for (const field of names.slice(0, -1)) values[field] = normalise(entity.path(field), (fields as Values)[field]);
    const text =
      normaliseFragment(path, checkedText((fields as Values)[last]), true) ??
      this.#refuse(`the schema of ${last} rewrites its value in a way that a prefix cannot follow`);
    const start = part.template && this.#start(part, part.template, values);
    const encoding = part.template?.encodings[part.fields.indexOf(last)];
    const prefix =
      (start ? start.text + start.literal : '') + (text && encoding ? (encoding.prefix ?? encoding)(text) : text);
    return prefix === '' ? {} : { prefix };
  }

  /** The key up to the end of the last field that is known, and the literal that follows. */
  #start(part: KeyPart, { literals, encodings }: SortTemplate, values: Values): { text: string; literal: string } {
    let text = '';
    let position = 0;
    for (const field of part.fields) {
      if (!Object.hasOwn(values, field)) break;
      text += literals[position] + (encodings[position] as KeyEncoding)(values[field]);
      position++;
    }
    return { text, literal: literals[position] as string };
  }

  /** A bound names the next sort fields, with no gap. */
  #boundFields(part: KeyPart, open: readonly string[], bound: unknown): readonly string[] {
    const fields = this.#object(bound);
    const count = Object.keys(fields).length;
    const allowed = open.filter((field) => part.fields.includes(field));
    const names = allowed.slice(0, count);
    if (
      count === 0 ||
      count > allowed.length ||
      names.some((field) => fields[field] === undefined || fields[field] === null)
    ) {
      this.#refuse(
        `a bound gives ${allowed[0]}${allowed.length > 1 ? `, and may go on with ${allowed.slice(1).join(', then ')}` : ''}`,
      );
    }
    return names;
  }

  #object(fields: unknown): Values {
    return isPlainObject(fields) ? fields : this.#refuse('keys and bounds are objects of values by field');
  }

  #refuse(cause: string): never {
    throw invalidInput(`${this.label}: ${cause}`, { entity: this.entity.name });
  }
}

function at(text: string, inclusive: boolean): Limit {
  return { value: { S: text }, inclusive };
}
