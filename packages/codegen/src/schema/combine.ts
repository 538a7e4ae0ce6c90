import { refuse, type Site } from '../problem.ts';
import { inputObjectText, SCALAR_TEXT, typeText } from './type-text.ts';
import { type Field, type ScalarKind, type Stored, scalarKind, type ValueType } from './value-type.ts';

export const NULL_TYPE: ValueType = { kind: 'null', nullable: true, input: 'null' };

export function scalar(kind: ScalarKind): ValueType {
  return { kind, input: SCALAR_TEXT[kind] };
}

export function listOf(element: ValueType): ValueType {
  return { kind: 'list', element, input: `ReadonlyArray<${element.input}>` };
}

export function objectOf(fields: readonly Field[], rest?: ValueType): ValueType {
  const parts = { fields, ...(rest && { rest }) };
  return { kind: 'object', ...parts, input: inputObjectText(parts) };
}

/** An enum or a literal, whose values may be of several types. */
export function literalsOf(values: readonly unknown[]): ValueType {
  const options = values.map((value): ValueType => {
    if (value === null) return NULL_TYPE;
    if (typeof value === 'bigint') return { kind: 'bigint', input: `${value}n`, output: `${value}n` };
    const base = typeof value === 'string' ? 'text' : (typeof value as ScalarKind);
    const stored: Stored = { kind: 'enum', base, values: [value as string] };
    return { ...stored, input: typeText({ ...stored, input: '' }) };
  });
  return unionOf(options);
}

function alternatives(texts: readonly string[]): string {
  return [...new Set(texts)].join(' | ');
}

/** Options of one scalar type are that type, so that such a union works in keys and conditions as it does. */
function mergeScalars(a: ValueType, b: ValueType): ValueType | undefined {
  const kind = scalarKind(a);
  const form = (type: ValueType): unknown => (type.kind === 'date' ? type.form : undefined);
  if (!kind || kind !== scalarKind(b) || form(a) !== form(b)) return undefined;
  const common = { input: alternatives([a.input, b.input]), ...((a.whole || b.whole) && { whole: true as const }) };
  if (a.kind === 'enum' && b.kind === 'enum' && !a.output && !b.output)
    return { ...a, ...common, values: [...new Set([...a.values, ...b.values])] };
  const output = (a.output || b.output) && alternatives([typeText(a), typeText(b)]);
  return { kind, ...(a.kind === 'date' && a.form && { form: a.form }), ...common, ...(output && { output }) };
}

export function unionOf(all: readonly ValueType[]): ValueType {
  const flat = all.flatMap((type) => (type.kind === 'union' ? type.options : [type]));
  const options: ValueType[] = [];
  for (const { nullable: _, ...option } of flat.filter((type) => type.kind !== 'null')) {
    const place = options.findIndex((other) => mergeScalars(other, option));
    if (place < 0) options.push(option);
    else options[place] = mergeScalars(options[place] as ValueType, option) as ValueType;
  }
  const [first = NULL_TYPE] = options;
  const type: ValueType =
    options.length > 1 ? { kind: 'union', options, fields: testableFields(options), input: '' } : first;
  const inputs = all.map(({ input }) => input).sort((a, b) => Number(a === 'null') - Number(b === 'null'));
  return {
    ...type,
    ...(all.some((option) => option.nullable) && { nullable: true }),
    ...(!scalarKind(type) && { whole: true }),
    input: alternatives(inputs),
  };
}

/** A condition sees only what is stored, so a field must mean the same in every option that has it. */
function testableFields(options: readonly ValueType[]): Field[] {
  const objects = options.flatMap((option) => (option.kind === 'object' && !option.rest ? [option] : []));
  if (objects.length < options.length) return [];
  const fields = objects.flatMap((object) => object.fields);
  return [...new Set(fields.map(({ name }) => name))].flatMap((name) => {
    const [first, ...others] = fields.filter((field) => field.name === name) as [Field, ...Field[]];
    if ([first, ...others].some((field) => field.fallback)) return [];
    const isSame = others.every(({ type }) => JSON.stringify(type) === JSON.stringify(first.type));
    const type = isSame ? first.type : unionOf([first, ...others].map((field) => field.type));
    return isSame || scalarKind(type) ? [{ ...first, type, optional: true }] : [];
  });
}

export function intersectionOf(a: ValueType, b: ValueType, site: Site): ValueType {
  const { nullable: _, ...type } = presentIntersection(a, b, site);
  return { ...type, whole: true, ...(a.nullable && b.nullable && { nullable: true }) };
}

function presentIntersection(a: ValueType, b: ValueType, site: Site): ValueType {
  if (a.kind === 'union') return unionOf(a.options.map((option) => intersectionOf(option, b, site)));
  if (b.kind === 'union') return unionOf(b.options.map((option) => intersectionOf(a, option, site)));
  if (a.kind === 'object' && b.kind === 'object') {
    const shared = a.fields.map((field): Field => {
      const other = b.fields.find(({ name }) => name === field.name);
      if (!other) return field;
      return {
        ...field,
        type: intersectionOf(field.type, other.type, site),
        optional: field.optional && other.optional,
        inputOptional: field.inputOptional && other.inputOptional,
      };
    });
    const added = b.fields.filter((field) => !shared.some(({ name }) => name === field.name));
    return objectOf([...shared, ...added], a.rest ?? b.rest);
  }
  if (a.kind === 'list' && b.kind === 'list') return listOf(intersectionOf(a.element, b.element, site));
  if (mergeScalars(a, b)) return b.kind === 'enum' ? b : a;
  return refuse(site, 'the two sides of this intersection are stored differently', 'Write it as one schema.');
}
