import type { $ZodCheck, $ZodType } from 'zod/v4/core';
import type { Codec, Member } from '../codecs/codec.ts';
import { type AttributeValue, getOwn, type Item } from '../engine/attribute-value.ts';
import { definitionOf, rewritesValue, unwrap } from '../model/zod-shape.ts';
import type { Step } from './expression.ts';

/** A place in an item, such as `total` or `lines[0].price`, with what the model says of it. */
export interface Path extends Omit<Member, 'attribute'> {
  readonly text: string;
  /** The top-level field. */
  readonly field: string;
  readonly steps: readonly Step[];
  /** The same steps under their stored names. */
  readonly attributes: readonly Step[];
  readonly parent: Path | undefined;
  /** Whether it is an object's member, as opposed to an element of a list or record. */
  readonly named: boolean;
  /** Validates a new value. Absent where only the whole of a parent can be validated. */
  readonly schema: $ZodType | undefined;
  /** The rules on this value as a whole, which a change inside it must keep. */
  readonly checks: readonly $ZodCheck<unknown>[];
}

const MAX_DEPTH = 32;
const STEP = /\.([^.[\]]+)|\[(\d{1,9})\]|\[("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")\]/uy;

/** Splits `a.b[0]["c.d"]`. */
export function splitPath(text: string): Step[] | undefined {
  const source = text.startsWith('[') ? text : `.${text}`;
  const steps: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < source.length; ) {
    const match = STEP.exec(source);
    if (!match || steps.length === MAX_DEPTH) return undefined;
    steps.push(match[1] ?? (match[2] === undefined ? JSON.parse(match[3] as string) : Number(match[2])));
  }
  return steps;
}

function rulesOf(schema: $ZodType | undefined): Pick<Path, 'schema' | 'checks'> {
  return { schema, checks: schema ? unwrap(schema).checks : [] };
}

export function fieldPath(field: string, { attribute, ...member }: Member, schema: $ZodType | undefined): Path {
  return {
    ...member,
    ...rulesOf(schema),
    text: field,
    field,
    steps: [field],
    attributes: [attribute],
    parent: undefined,
    named: true,
  };
}

export function childPath(parent: Path, step: Step): Path | undefined {
  const { members, element, kind } = parent.codec;
  const declared = members && getOwn(members, String(step));
  const isPosition = typeof step === 'number';
  if (isPosition !== (kind === 'list') || !(declared || (element && kind !== 'set'))) return undefined;
  const { attribute, ...member }: Member = declared ?? {
    attribute: String(step),
    codec: element as Codec,
    optional: true,
  };
  return {
    ...member,
    ...rulesOf(childSchema(parent, step)),
    text: isPosition ? `${parent.text}[${step}]` : `${parent.text}.${declared ? step : '*'}`,
    field: parent.field,
    steps: [...parent.steps, step],
    attributes: [...parent.attributes, isPosition ? step : attribute],
    parent,
    named: declared !== undefined && !isPosition,
  };
}

/** The schema of a part, unless the parent is transformed or rewritten as a whole. */
export function childSchema(parent: Path, step: Step): $ZodType | undefined {
  if (!parent.schema || parent.checks.some(rewritesValue)) return undefined;
  const definition = definitionOf(unwrap(parent.schema).inner);
  switch (definition.type) {
    case 'object':
      return getOwn(definition.shape, String(step)) ?? definition.catchall;
    case 'array':
      return definition.element;
    case 'tuple':
      return definition.items[step as number] ?? definition.rest ?? undefined;
    case 'set':
    case 'record':
      return definition.valueType;
    default:
      return undefined;
  }
}

export function valueAt(root: unknown, steps: readonly Step[]): unknown {
  let value = root;
  for (const step of steps) {
    if (typeof value !== 'object' || value === null) return undefined;
    value = getOwn(value as Record<string, unknown>, String(step));
  }
  return value;
}

export function storedAt(item: Item, attributes: readonly Step[]): AttributeValue | undefined {
  let stored: AttributeValue | undefined = { M: item };
  for (const step of attributes) {
    stored = typeof step === 'number' ? stored?.L?.[step] : stored?.M && getOwn(stored.M, step);
  }
  return stored;
}
