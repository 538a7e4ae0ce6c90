import { type Field, scalarKind, scalarType, typesIn, type ValueType } from './value-type.ts';

type ObjectType = ValueType & { kind: 'object' };

/** The DynamoDB types that a value can be stored as. */
function tagsOf(type: ValueType): string[] {
  switch (type.kind) {
    case 'object':
      return ['M'];
    case 'list':
    case 'tuple':
    case 'map':
      return ['L'];
    case 'set':
      return ['L', `${scalarType(type.element)}S`];
    case 'union':
      return type.options.flatMap(tagsOf);
    case 'converted':
      return tagsOf(type.stored);
    case 'null':
      return [];
    case 'dynamic':
    case 'recursive':
    case 'reference':
      return ['S', 'N', 'B', 'BOOL', 'L', 'M', 'SS', 'NS', 'BS'];
    default:
      return [scalarType(type) ?? 'BOOL'];
  }
}

/** What a value is to JavaScript, where two stored forms can hold it. */
function familyOf(type: ValueType): string {
  const kind = scalarKind(type) ?? type.kind;
  return { decimal: 'text', buffer: 'bytes', tuple: 'list' }[kind as string] ?? kind;
}

function shareTag(a: ValueType, b: ValueType): boolean {
  return tagsOf(a).some((tag) => tagsOf(b).includes(tag));
}

function exclude(a: ValueType, b: ValueType): boolean {
  const mayBeNull = (type: ValueType): boolean =>
    type.nullable ?? ['dynamic', 'recursive', 'reference'].includes(type.kind);
  if (mayBeNull(a) && mayBeNull(b)) return false;
  if (a.kind === 'enum' && b.kind === 'enum') return !a.values.some((value) => b.values.includes(value));
  return !shareTag(a, b) && familyOf(a) !== familyOf(b);
}

function isAlwaysStored({ optional, fallback, type }: Field): boolean {
  return !optional && (!fallback || type.kind === 'enum');
}

/** Neither codec accepts the other's values. */
function areApart(a: ObjectType, b: ObjectType): boolean {
  const counterpart = (field: Field, other: ObjectType): Field | undefined =>
    other.fields.find(({ name }) => name === field.name);
  const needsMore = (own: ObjectType, other: ObjectType): boolean =>
    !other.rest && own.fields.some((field) => !field.optional && !field.fallback && !counterpart(field, other));
  const isDiscriminated = a.fields.some((field) => {
    const other = counterpart(field, b);
    return other && isAlwaysStored(field) && isAlwaysStored(other) && exclude(field.type, other.type);
  });
  return isDiscriminated || (needsMore(a, b) && needsMore(b, a));
}

function hasFallback(type: ValueType): boolean {
  return typesIn(type).some((each) => each.kind === 'object' && each.fields.some((field) => field.fallback));
}

/** Whether a value written as one of two options could be read back, changed, as the other. */
export function areAmbiguous(
  first: ValueType,
  second: ValueType,
  definitions: ReadonlyMap<string, ValueType>,
): boolean {
  const seen = new Map<ValueType, Set<ValueType>>();
  const optionsOf = (type: ValueType): readonly ValueType[] => {
    if (type.kind === 'union') return type.options.flatMap(optionsOf);
    const isNamed = type.kind === 'recursive' || type.kind === 'reference';
    return isNamed ? optionsOf(definitions.get(type.name) as ValueType) : [type];
  };
  const clash = (a: ValueType | undefined, b: ValueType | undefined): boolean =>
    !!a && !!b && optionsOf(a).some((left) => optionsOf(b).some((right) => clashOnce(left, right)));
  const clashOnce = (a: ValueType, b: ValueType): boolean => {
    const met = seen.get(a) ?? new Set();
    if (a === b || met.has(b)) return false;
    seen.set(a, met.add(b));
    if (a.kind === 'converted' || b.kind === 'converted') return true;
    if (familyOf(a) !== familyOf(b)) return shareTag(a, b);
    if (a.kind === 'object' && b.kind === 'object') {
      const at = (object: ObjectType, name: string): ValueType | undefined =>
        object.fields.find((field) => field.name === name)?.type ?? object.rest;
      const names = [...a.fields, ...b.fields].map(({ name }) => name);
      const fieldsClash = (): boolean => clash(a.rest, b.rest) || names.some((name) => clash(at(a, name), at(b, name)));
      return !areApart(a, b) && (hasFallback(a) || hasFallback(b) || fieldsClash());
    }
    if (familyOf(a) === 'list') {
      const length = Math.max(...[a, b].map((type) => (type.kind === 'tuple' ? type.items.length : 0))) + 1;
      const pairs = Array.from({ length }, (_, position) => [elementAt(a, position), elementAt(b, position)] as const);
      const isApart = pairs.some(
        ([left, right], position) =>
          position < Math.min(shortest(a), shortest(b)) && left && right && exclude(left, right),
      );
      return !isApart && pairs.some(([left, right]) => clash(left, right));
    }
    if (a.kind === 'map' && b.kind === 'map') return clash(a.key, b.key) || clash(a.element, b.element);
    if (a.kind === 'set' && b.kind === 'set') return clash(a.element, b.element);
    const form = (type: ValueType): string => `${scalarKind(type)} ${'form' in type && type.form}`;
    return form(a) !== form(b);
  };
  return clash(first, second);
}

function elementAt(type: ValueType, position: number): ValueType | undefined {
  return type.kind === 'tuple' ? (type.items[position] ?? type.rest) : (type as { element?: ValueType }).element;
}

function shortest(type: ValueType): number {
  return type.kind === 'tuple' ? type.required : 0;
}
