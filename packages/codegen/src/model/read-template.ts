import type { RawField } from '@keyweave/core/keys/raw';
import { RESERVED_PREFIX } from '@keyweave/core/keys/reserved';
import type { RawKeyFormat } from '@keyweave/core/model/options';
import { refuse, type Site } from '../problem.ts';
import { type Field, type ScalarKind, scalarKind, scalarType } from '../schema/value-type.ts';
import type { KeyField, KeyTemplate } from './ir.ts';

export interface TemplateContext {
  readonly site: Site;
  readonly fields: readonly Field[];
  readonly isSort: boolean;
  readonly raw: RawKeyFormat | undefined;
  accepts(field: string, text: string): boolean;
}

const ENCODINGS: Readonly<Record<ScalarKind, readonly [partition: string, sort: string]>> = {
  text: ['partitionText', 'sortText'],
  number: ['partitionNumber', 'sortNumber'],
  bigint: ['partitionNumber', 'sortNumber'],
  decimal: ['partitionDecimal', 'sortedDecimal'],
  date: ['keyDate', 'keyDate'],
  boolean: ['keyBoolean', 'keyBoolean'],
  bytes: ['keyBytes', 'keyBytes'],
  buffer: ['keyBytes', 'keyBytes'],
};

const ISO_DATE_WIDTH = 24;

export function fieldNamed(fields: readonly Field[], name: unknown, site: Site): Field {
  const field = fields.find((each) => each.name === name);
  return (
    field ??
    refuse(
      site,
      `there is no field ${JSON.stringify(name)}`,
      `Add it to the schema, or use one of: ${fields.map((each) => each.name).join(', ')}.`,
    )
  );
}

/** The text around `{fields}`, and their names. */
export function splitTemplate(source: string): { literals: string[]; names: string[] } {
  const pieces = source.split(/\{([^{}]*)\}/);
  return {
    literals: pieces.filter((_, position) => position % 2 === 0),
    names: pieces.filter((_, position) => position % 2 === 1),
  };
}

export function readTemplate(source: unknown, context: TemplateContext): KeyTemplate {
  const { site, raw } = context;
  if (typeof source !== 'string' || source === '' || !source.isWellFormed())
    refuse(site, 'a key needs a template', "Give text such as 'ORDER#{orderId}'.");
  const { literals, names } = splitTemplate(source);
  if (literals.some((literal) => /[{}]/.test(literal)))
    refuse(site, `the braces in '${source}' do not pair up`, 'Write each field as {name}.');
  if (!context.isSort && source.startsWith(RESERVED_PREFIX))
    refuse(site, `keys that start with ${RESERVED_PREFIX} are reserved`, 'Start it with other text.');
  const cased = literals.map((literal) =>
    raw?.case === 'lower' ? literal.toLowerCase() : raw?.case === 'upper' ? literal.toUpperCase() : literal,
  );
  const fields = names.map((name, position): KeyField => {
    const field = fieldNamed(context.fields, name, site);
    const kind =
      scalarKind(field.type) ??
      refuse(
        site,
        `${name} cannot be part of a key`,
        'Use a string, number, bigint, decimal, boolean, date, enum or binary field.',
      );
    if (names.indexOf(name) !== position) refuse(site, `'${source}' holds ${name} twice`, 'Name each field once.');
    const next = cased[position + 1] as string;
    const isLast = position === names.length - 1 && next === '';
    if (!isLast && (raw ? next === '' : !next.startsWith('#'))) {
      refuse(
        site,
        `in '${source}', nothing shows where ${name} ends, so two items could get one key`,
        `Put # straight after {${name}}.`,
      );
    }
    const accepts = kind === 'text' && !raw?.case ? (text: string): boolean => context.accepts(name, text) : undefined;
    if (raw)
      return {
        field,
        accepts,
        ...rawField(field, kind, next, { separator: source.includes('#') && '#', ...raw }, site),
      };
    const [partition, sort] = ENCODINGS[kind];
    return {
      field,
      accepts,
      encoding: context.isSort ? sort : partition,
      ordered: context.isSort || partition === sort,
    };
  });
  return { literals: cased, fields, type: 'S' };
}

/** Unescaped text sorts by value only at the end of a key, or at a fixed width. */
function rawField(
  field: Field,
  kind: ScalarKind,
  next: string,
  raw: RawKeyFormat,
  site: Site,
): { encoding: RawField; ordered: boolean } {
  if (scalarType(field.type) === 'B')
    refuse(site, `${field.name} is binary, which has no raw form`, 'Leave out `raw`, or use a text field.');
  const pad = raw.pad?.[field.name];
  const width = kind === 'date' && scalarType(field.type) === 'S' ? ISO_DATE_WIDTH : raw.width?.[field.name];
  const isFixedWidth = pad !== undefined || width !== undefined;
  // Without the separator, `ORDER#{id}` could write the keys of `ORDER#{id}#LINE#{n}`.
  const delimiter = isFixedWidth ? undefined : ([...next][0] ?? raw.separator);
  const encoding = {
    ...(delimiter && { delimiter }),
    ...(raw.case && { case: raw.case }),
    ...(pad !== undefined && { pad }),
    ...(width !== undefined && { width }),
  };
  return { encoding, ordered: isFixedWidth || kind === 'boolean' || (kind === 'text' && next === '') };
}

/** The key attribute is the field itself. */
export function plainTemplate(field: Field, source: unknown, context: TemplateContext): KeyTemplate {
  const { site } = context;
  if (source !== undefined && source !== `{${field.name}}`) {
    refuse(
      site,
      `the key attribute ${field.attribute} is also where the field ${field.name} is stored`,
      `Use the template '{${field.name}}', or rename one of the two.`,
    );
  }
  const type = scalarType(field.type);
  if (!type || field.type.nullable)
    refuse(
      site,
      `${field.name} is a key attribute, which holds only text, a number or binary, and never null`,
      'Change its type.',
    );
  const accepts =
    scalarKind(field.type) === 'text' ? (text: string): boolean => context.accepts(field.name, text) : undefined;
  return {
    literals: ['', ''],
    fields: [{ field, encoding: {}, ordered: true, accepts }],
    type,
    plain: true,
    borrowed: true,
  };
}
