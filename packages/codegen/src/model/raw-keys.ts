import { refuse, within } from '../problem.ts';
import { type Field, scalarKind } from '../schema/value-type.ts';
import {
  attributesOf,
  type EntityIr,
  type IndexIr,
  type KeyField,
  type KeyTemplate,
  type PatternIr,
  type TableFrame,
  templatesOf,
} from './ir.ts';
import { fieldNamed } from './read-template.ts';

/** The key that a `keyOnly` field is read from. */
export interface Carrier {
  readonly field: KeyField;
  readonly pattern: PatternIr;
  /** Which of the pattern's templates. */
  readonly position: number;
}

function isCaseFolded({ encoding, field }: KeyField): boolean {
  return typeof encoding !== 'string' && encoding.case !== undefined && scalarKind(field.type) === 'text';
}

function isReadable(each: KeyField, template: KeyTemplate): boolean {
  return !template.borrowed && typeof each.encoding !== 'string' && each.encoding.case === undefined;
}

/** An item that has the field must always have the key, or the value would be lost. */
export function carrierOf({ key, patterns }: EntityIr, name: string): Carrier | undefined {
  const isInPrimaryKey = templatesOf(key).some(({ fields }) => fields.some(({ field }) => field.name === name));
  const dense = patterns.filter(
    ({ declaredIndex, when, needs }) =>
      declaredIndex !== undefined && Object.keys(when).length === 0 && needs.every((needed) => needed === name),
  );
  for (const pattern of isInPrimaryKey ? [key] : dense) {
    for (const [position, template] of templatesOf(pattern).entries()) {
      const field = template.fields.find((each) => each.field.name === name && isReadable(each, template));
      if (field) return { field, pattern, position };
    }
  }
  return undefined;
}

function indexOf(table: TableFrame, { declaredIndex }: PatternIr): IndexIr | undefined {
  return table.declaredIndexes.find((index) => index.name === declaredIndex);
}

function checkKeyOnly(table: TableFrame, entity: EntityIr, field: Field): void {
  const { name } = field;
  const site = within(entity.site, 'keyOnly');
  const isKeyAttribute = [table.key, ...table.declaredIndexes].flatMap(attributesOf).includes(field.attribute);
  if (entity.managed.includes(name) || entity.options.ttl === name || field.type.nullable || isKeyAttribute) {
    refuse(
      site,
      `${name} is managed, nullable, the TTL or a key attribute, so it needs an attribute of its own`,
      'Take it out of keyOnly.',
    );
  }
  if (!carrierOf(entity, name)) {
    refuse(
      site,
      `no key of ${entity.name} can give ${name} back`,
      'It must be in a raw key without `case`: the primary key, or that of a declared index with no `when` and no other optional field.',
    );
  }
}

/** An update builds index keys from the key that the caller typed, which with `case` need not be spelt as it is stored. */
function checkCaseAgrees({ key, patterns, options, site }: EntityIr): void {
  const folded = templatesOf(key).flatMap(({ fields }) => fields.filter(isCaseFolded).map(({ field }) => field.name));
  for (const pattern of patterns) {
    const own = templatesOf(pattern).flatMap(({ borrowed, fields }) => (borrowed ? [] : fields));
    const kept = own.find((each) => folded.includes(each.field.name) && !isCaseFolded(each));
    const name = kept?.field.name ?? Object.keys(pattern.when).find((gate) => folded.includes(gate));
    if (name !== undefined) {
      refuse(
        pattern.site,
        `the primary key ignores the case of ${name}, and this index does not`,
        'Give the index the same `raw.case`, and leave the field out of `when`.',
      );
    }
  }
  for (const [name, { from }] of Object.entries(options.derived ?? {})) {
    const source = from.find((field) => folded.includes(field));
    if (source !== undefined && from.some((field) => !folded.includes(field))) {
      refuse(
        within(site, 'derived', name),
        `the primary key ignores the case of ${source}, so an update could derive this from another spelling`,
        'Derive it from other fields.',
      );
    }
  }
}

/** Checks what raw keys ask of an entity, and takes `keyOnly` fields out of the indexes that lack their key. */
export function withRawKeysChecked(table: TableFrame, entity: EntityIr): EntityIr {
  const { keyOnly = [] } = entity.options;
  if (!Array.isArray(keyOnly))
    refuse(within(entity.site, 'keyOnly'), 'keyOnly is a list of fields', 'Put it in brackets.');
  checkCaseAgrees(entity);
  if (keyOnly.length === 0) return entity;
  for (const name of keyOnly)
    checkKeyOnly(table, entity, fieldNamed(entity.fields, name, within(entity.site, 'keyOnly')));
  const patterns = entity.patterns.map((pattern) => {
    if (!pattern.projection) return pattern;
    const own = indexOf(table, pattern);
    const held = [...pattern.projection.attributes, ...(own ? attributesOf(own) : [])];
    const fields = pattern.projection.fields.filter((name) => {
      const carrier = keyOnly.includes(name) ? carrierOf(entity, name) : undefined;
      const index = carrier && indexOf(table, carrier.pattern);
      return !index || held.includes(attributesOf(index)[carrier.position] as string);
    });
    return { ...pattern, projection: { ...pattern.projection, fields } };
  });
  return { ...entity, patterns };
}
