import type { Field, ValueType } from '../schema/value-type.ts';

/** A `ValueType` less all that makes no difference to stored values. One with nothing but a kind is that word. */
export type StoredType = string | { readonly kind: string; readonly [trait: string]: unknown };

export interface StoredField {
  readonly type: StoredType;
  readonly optional?: true | undefined;
  /** A constant is what a missing attribute reads as. A generated default is made once, by a write. */
  readonly default?: 'constant' | 'generated' | undefined;
}

const NOT_STORED = ['input', 'output', 'brands', 'readonly', 'whole', 'name', 'doc'];

function reduce(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(reduce);
  return typeof value === 'object' && value !== null && 'kind' in value ? storedType(value as ValueType) : value;
}

export function storedType(type: ValueType): StoredType {
  if (type.kind === 'converted') return storedType({ ...type.stored, ...(type.nullable && { nullable: true }) });
  const traits = Object.entries(type).flatMap(([trait, value]) => {
    // A union's fields only repeat its options'.
    if (
      value === undefined ||
      trait === 'kind' ||
      NOT_STORED.includes(trait) ||
      (trait === 'fields' && type.kind === 'union')
    )
      return [];
    if (trait !== 'fields') return [[trait, reduce(value)]];
    return [[trait, Object.fromEntries((value as Field[]).map((field) => [field.attribute, storedField(field)]))]];
  });
  const kind = type.kind === 'buffer' ? 'bytes' : type.kind;
  return traits.length === 0 ? kind : { kind, ...Object.fromEntries(traits) };
}

export function storedField({ type, optional, inputOptional, fallback }: Field): StoredField {
  const made = fallback === undefined ? (inputOptional && !optional ? 'generated' : undefined) : 'constant';
  return { type: storedType(type), optional: optional || undefined, default: made };
}

export function mayBeAbsent(field: StoredField): boolean {
  return field.optional === true || field.default === 'constant';
}

type Traits = Exclude<StoredType, string>;
type Fields = Readonly<Record<string, StoredField>>;

function traitsOf(type: unknown): Traits {
  return typeof type === 'string' ? { kind: type } : (type as Traits);
}

function fieldsFit(before: Fields, after: Fields): boolean {
  const isNew = (attribute: string): boolean => !Object.hasOwn(before, attribute);
  // One field gone and another come may be a rename, which would hide the old values.
  if (Object.keys(after).some(isNew) && Object.keys(before).some((attribute) => !Object.hasOwn(after, attribute)))
    return false;
  return Object.entries(after).every(([attribute, field]) => {
    const old = before[attribute] as StoredField;
    return isNew(attribute)
      ? mayBeAbsent(field)
      : fits(old.type, field.type) && (mayBeAbsent(field) || !mayBeAbsent(old));
  });
}

function traitFits(trait: string, before: unknown, after: unknown): boolean {
  if (trait === 'fields') return fieldsFit(before as Fields, after as Fields);
  if (trait === 'values') return (before as unknown[]).every((value) => (after as unknown[]).includes(value));
  if (Array.isArray(before) && Array.isArray(after))
    return before.length === after.length && before.every((each, position) => traitFits('', each, after[position]));
  const isType = (value: unknown): value is StoredType => typeof value === 'string' || typeof value === 'object';
  return isType(before) && isType(after) ? fits(before, after) : before === after;
}

/** Whether every value that was stored as one type reads as the other. When in doubt, it says no. */
export function fits(stored: StoredType, read: StoredType): boolean {
  const { nullable: wasNullable, ...before } = traitsOf(stored);
  const { nullable: isNullable, ...after } = traitsOf(read);
  if (wasNullable && !isNullable) return false;
  if (before.kind === 'union') return (before.options as StoredType[]).every((option) => fits(option, read));
  if (after.kind === 'union') return (after.options as StoredType[]).some((option) => fits(before, option));
  if (before.kind === 'enum' && after.kind === before.base) return true;
  if (before.kind !== after.kind) return false;
  const [was, is] = [before, after] as [Traits, Traits];
  return Object.keys({ ...was, ...is }).every((trait) => trait === 'kind' || traitFits(trait, was[trait], is[trait]));
}
