import type { $ZodCheckGreaterThanDef, $ZodCheckNumberFormatDef, $ZodType } from 'zod/v4/core';
import { isAbsentWhenEmpty } from '../../codecs/codec.ts';
import type { AttributeValue } from '../../engine/attribute-value.ts';
import { markOf } from '../../model/stored-form.ts';
import { definitionOf, unwrap } from '../../model/zod-shape.ts';
import { compareNumbers, scaleOf, subtractNumbers } from '../../values/number.ts';
import type { Path } from '../paths.ts';
import type { Change } from './changes.ts';
import type { UpdateDraft } from './update-draft.ts';

/**
 * Writes one change as DynamoDB's own operator, adding to `guesses` what must be true of the item for that to be valid.
 * Gives up where only the item itself can show that the change is valid.
 */
export function draftBlindly(draft: UpdateDraft, { operation, path, value }: Change, guesses: string[]): boolean {
  const { expression, entity } = draft;
  const { parent } = path;
  const replaces = operation === 'set' || operation === 'remove';
  if (entity.cipher?.attributes.has(path.field) && (parent || !replaces)) return false;
  if (!replaces && entity.options.keyOnly?.includes(path.field)) return false;
  for (let above = parent; above; above = above.parent) if (above.checks.length > 0) return false;
  const hasType = (at: Path, type: string): string =>
    `attribute_type(${expression.path(at.attributes)}, ${expression.value({ S: type })})`;
  if (parent)
    guesses.push(
      parent.codec.kind === 'list' ? `attribute_exists(${expression.path(path.attributes)})` : hasType(parent, 'M'),
    );
  if (replaces) {
    draft.write(path, value);
    return true;
  }
  const target = expression.path(path.attributes);
  const operand = entity.encodeAt(path, value);
  if (operation === 'setIfAbsent') {
    draft.assign(target, `if_not_exists(${target}, ${expression.value(operand)})`);
    return true;
  }
  if (path.codec.kind === 'number') return draftSum(draft, path, target, operand, guesses);
  if (path.checks.length > 0) return false;
  if (path.codec.kind === 'set') {
    if (!path.named || !isAbsentWhenEmpty(path) || operand.L) return false;
    if (operation === 'add') draft.add(target, operand);
    else draft.deleteFrom(target, operand);
    return true;
  }
  if (path.fallback || path.codec.nullable) guesses.push(hasType(path, 'L'));
  const pair = [`if_not_exists(${target}, ${expression.value({ L: [] })})`, expression.value(operand)];
  draft.assign(target, `list_append(${(operation === 'append' ? pair : pair.reverse()).join(', ')})`);
  return true;
}

interface Bound {
  readonly operator: '<' | '<=' | '>' | '>=';
  readonly limit: string;
}

const INTEGER_RANGES: Readonly<Record<string, readonly [number, number]>> = {
  safeint: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
};

/** A number's checks as limits on it, if that is all that they are. */
function boundsOf(path: Path, delta: string): Bound[] | undefined {
  const type = definitionOf(unwrap(path.schema as $ZodType).inner).type;
  if (type !== 'number' && type !== 'bigint' && !(type === 'string' && path.codec.kind === 'number')) return undefined;
  const bounds: Bound[] = [];
  for (const check of path.checks) {
    const { def } = check._zod;
    const range = def.check === 'number_format' ? INTEGER_RANGES[(def as $ZodCheckNumberFormatDef).format] : undefined;
    const { limits } = markOf(check);
    if (limits) {
      const { scale = Number.POSITIVE_INFINITY, min, max } = limits;
      if (scaleOf(delta) > scale || [min, max].some((limit) => `${limit}`.length > 20)) return undefined;
      if (min !== undefined) bounds.push({ operator: '>=', limit: `${min}` });
      if (max !== undefined) bounds.push({ operator: '<=', limit: `${max}` });
    } else if (range && Number.isInteger(Number(delta))) {
      bounds.push({ operator: '>=', limit: `${range[0]}` }, { operator: '<=', limit: `${range[1]}` });
    } else if (def.check === 'greater_than' || def.check === 'less_than') {
      const { value, inclusive } = def as $ZodCheckGreaterThanDef;
      // A limit this far out leaves no digits for the subtraction below.
      if (!(Math.abs(Number(value)) < 1e20)) return undefined;
      bounds.push({ operator: `${def.check === 'less_than' ? '<' : '>'}${inclusive ? '=' : ''}`, limit: `${value}` });
    } else {
      return undefined;
    }
  }
  return bounds;
}

/** A bounded sum stays one atomic request: the bounds, less the amount, become a condition on the old value. */
function draftSum(draft: UpdateDraft, path: Path, target: string, amount: AttributeValue, guesses: string[]): boolean {
  const { expression } = draft;
  const delta = amount.N as string;
  const bounds = boundsOf(path, delta);
  if (!bounds || (bounds.length > 0 && (delta.length > 17 || delta.includes('e')))) return false;
  draft.add(target, amount);
  const terms = bounds.map(
    ({ operator, limit }) => `${target} ${operator} ${expression.value({ N: subtractNumbers(limit, delta) })}`,
  );
  if (terms.length === 0 && (path.fallback || path.codec.nullable))
    terms.push(`attribute_type(${target}, ${expression.value({ S: 'N' })})`);
  if (terms.length === 0) return true;
  const mayStartAtZero = path.optional && !path.fallback && bounds.every((bound) => isWithin(delta, bound));
  guesses.push(mayStartAtZero ? `(attribute_not_exists(${target}) OR ${terms.join(' AND ')})` : terms.join(' AND '));
  return true;
}

function isWithin(value: string, { operator, limit }: Bound): boolean {
  const order = compareNumbers(value, limit);
  return order === 0 ? operator.endsWith('=') : order < 0 === operator.startsWith('<');
}
