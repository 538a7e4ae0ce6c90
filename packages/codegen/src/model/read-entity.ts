import { timestampFields, uniqueConstraints } from '@keyweave/core/model/define-table';
import type { EntityOptions } from '@keyweave/core/model/options';
import { definitionOf, ownChecks, rewritesValue } from '@keyweave/core/model/zod-shape';
import { type $ZodObject, safeParse } from 'zod/v4/core';
import { checkKnownOptions, refuse, type Site, within } from '../problem.ts';
import { withAlias } from '../schema/aliases.ts';
import type { Describer } from '../schema/describe.ts';
import { descriptionOf, isSchema } from '../schema/presence.ts';
import { type Field, scalarKind } from '../schema/value-type.ts';
import { attributesOf, type EntityIr, fieldsOf, type IndexIr, type TableFrame, templatesOf } from './ir.ts';
import { withRawKeysChecked } from './raw-keys.ts';
import { PatternReader } from './read-pattern.ts';
import { fieldNamed } from './read-template.ts';
import { readUpgrades } from './read-upgrades.ts';

const OPTIONS = [
  'schema',
  'key',
  'indexes',
  'unique',
  'version',
  'timestamps',
  'ttl',
  'derived',
  'readOnly',
  'hidden',
  'encrypted',
  'storedAs',
  'keyOnly',
  'marker',
  'uniqueMarker',
  'relations',
  'upgrades',
];
const OWN_ATTRIBUTES = /^(_layout|_shape|_owner|_ownerExpires|__proto__|\$keyweave)$/;
const SLOT_ATTRIBUTES = /^(gsi\d+[ps]k|lsi\d+sk)$/;

/** Whether Keyweave may write this attribute itself. It never picks one that a declared key has. */
export function isOwnAttribute(attribute: string, declared: readonly IndexIr[] = []): boolean {
  if (SLOT_ATTRIBUTES.test(attribute)) return !declared.flatMap(attributesOf).includes(attribute);
  return OWN_ATTRIBUTES.test(attribute);
}

export function readEntity(table: TableFrame, describer: Describer): EntityIr {
  const { name, options } = describer.entity;
  const site: Site = { kind: 'entity', name, path: [] };
  checkKnownOptions(site, options, OPTIONS);
  const schema = objectSchema(within(site, 'schema'), options.schema);
  const managed = managedFields(site, options, describer);
  const fields = withAttributes(site, options, [...describer.fields(schema, within(site, 'schema')), ...managed]);
  const { marker: markerAttribute = '_entity' } = table.options;
  const marker = options.marker ?? (markerAttribute === false ? {} : { [markerAttribute]: name });
  checkAttributes(site, table, fields, marker);
  checkTtlAttribute(site, table, options, fields);
  const accepts = (field: string, text: string): boolean => {
    const fieldSchema = schema._zod.def.shape[field];
    // A transform's input says nothing of what it can store.
    return (
      !fieldSchema ||
      fields.find((each) => each.name === field)?.type.whole === true ||
      safeParse(fieldSchema, text).data === text
    );
  };
  const reader = new PatternReader(table, site, options, fields, marker, accepts);
  const patterns = Object.entries(options.indexes ?? {}).map(([patternName, pattern]) =>
    Object.assign(reader.pattern(patternName, pattern), {
      doc: describer.source.docOf(within(site, 'indexes', patternName)),
    }),
  );
  const entity: EntityIr = {
    name,
    site,
    options,
    fields,
    managed: managed.map((field) => field.name),
    marker,
    key: reader.key,
    patterns,
    upgrades: [],
    doc: describer.source.docOf(site) ?? descriptionOf(schema),
  };
  checkFieldOptions(table, entity);
  return { ...withRawKeysChecked(table, entity), upgrades: readUpgrades(table, describer, entity) };
}

function objectSchema(site: Site, schema: unknown): $ZodObject {
  if (isSchema(schema) && definitionOf(schema).type === 'union') {
    refuse(
      site,
      'an entity has one set of fields, so its schema cannot be a union',
      'Put the union in a field, or declare an entity for each option and read them together with a collection.',
    );
  }
  if (!isSchema(schema) || definitionOf(schema).type !== 'object' || ownChecks(schema).some(rewritesValue)) {
    refuse(
      site,
      'the schema must be a zod 4 object, which may be refined but not transformed as a whole',
      'Use z.object, and .extend() to combine two. Transform single fields, or compute one with `derived`.',
    );
  }
  return schema as $ZodObject;
}

function managedFields(site: Site, options: EntityOptions, describer: Describer): Field[] {
  const form = typeof options.timestamps === 'object' ? options.timestamps?.form : undefined;
  if (form !== undefined && form !== 'epochMilliseconds')
    refuse(within(site, 'timestamps'), 'this is not a form of timestamp', "Give 'epochMilliseconds', or leave it out.");
  const managed = (name: string | undefined, kind: 'number' | 'date', fallback: string, doc: string): Field[] => {
    if (name === undefined) return [];
    if (typeof name !== 'string' || name === '')
      refuse(
        site,
        'version and timestamps take the names of the fields that they add',
        "Write, for example, version: 'version'.",
      );
    return [
      {
        name,
        attribute: name,
        type: kind === 'date' ? { kind, input: 'Date', ...(form && { form }) } : { kind, input: kind },
        optional: false,
        inputOptional: true,
        fallback,
        doc,
      },
    ];
  };
  const { created, updated } = timestampFields(options);
  return [
    ...managed(
      options.version,
      'number',
      '0',
      'Counts writes. Pass it to `put`, or in `if`, to fail when another write came between.',
    ),
    ...managed(created, 'date', 'new Date(0)', 'When the item was first written.'),
    ...managed(updated, 'date', 'new Date(0)', 'When the item was last written.'),
    ...Object.entries(options.derived ?? {}).map(([name, derived]) => {
      const at = within(site, 'derived', name);
      checkKnownOptions(at, derived, ['schema', 'from', 'value']);
      if (typeof derived.value !== 'function' || !Array.isArray(derived.from))
        refuse(
          at,
          'a derived field needs `from` and `value`',
          'List the fields that it reads, and give a function of them.',
        );
      return describer.field(name, derived.schema, within(at, 'schema'));
    }),
  ];
}

function withAttributes(site: Site, { storedAs = {} }: EntityOptions, fields: readonly Field[]): Field[] {
  const nested = Object.keys(storedAs).filter((path) => !fields.some(({ name }) => name === path));
  const aliased = nested.reduce(
    (all, path) => withAlias(all, path.split('.'), storedAs[path] as string, within(site, 'storedAs')),
    fields,
  );
  return aliased.map((field) => ({
    ...field,
    attribute: Object.hasOwn(storedAs, field.name) ? (storedAs[field.name] as string) : field.name,
  }));
}

function checkAttributes(
  site: Site,
  table: TableFrame,
  fields: readonly Field[],
  marker: Readonly<Record<string, string>>,
): void {
  if (!Object.values(marker).every((value) => typeof value === 'string' && value !== ''))
    refuse(within(site, 'marker'), 'a marker is constant text', "Write, for example, { type: 'order' }.");
  for (const [position, { name, attribute }] of fields.entries()) {
    const at = within(site, 'schema', name);
    if (fields.findIndex((other) => other.name === name) !== position)
      refuse(
        at,
        `${name} is managed by Keyweave, and is also in the schema`,
        'Take it out of the schema: it is added to the item for you.',
      );
    const other = fields.find((each) => each.attribute === attribute);
    const isTaken =
      isOwnAttribute(attribute, [table.key, ...table.declaredIndexes]) || Object.hasOwn(marker, attribute);
    if (typeof attribute !== 'string' || attribute === '' || isTaken || other?.name !== name) {
      refuse(
        at,
        `${name} cannot be stored as "${attribute}", which ${other?.name === name ? 'Keyweave' : other?.name} uses`,
        'Rename the field, or give it another attribute with `storedAs`.',
      );
    }
  }
}

/** DynamoDB deletes by this attribute, so a field is stored there only where the model says that it means to. */
function checkTtlAttribute(site: Site, table: TableFrame, { ttl }: EntityOptions, fields: readonly Field[]): void {
  const field = fields.find(({ attribute }) => attribute === table.ttlAttribute);
  if (!field) return;
  const { name, attribute, type } = field;
  const isInSeconds = type.kind === 'date' && type.form === 'epochSeconds';
  if (ttl === undefined ? table.options.ttl : ttl === name && isInSeconds) return;
  refuse(
    within(site, 'schema', name),
    `${name} cannot be stored as "${attribute}", which DynamoDB's TTL reads`,
    "Give it another attribute with `storedAs`; or make it stored(z.date(), 'epochSeconds'), and the entity's `ttl`.",
  );
}

function checkFieldOptions(table: TableFrame, entity: EntityIr): void {
  const { site, options, fields, managed, key, patterns } = entity;
  const named = (option: string, names: readonly string[] = []): Field[] => {
    if (!Array.isArray(names)) refuse(within(site, option), `${option} is a list of fields`, 'Put it in brackets.');
    return names.map((name) => fieldNamed(fields, name, within(site, option)));
  };
  const primary = fieldsOf(templatesOf(key));
  const changing = primary.find((field) => managed.includes(field.name));
  if (changing)
    refuse(
      key.site,
      `${changing.name} is managed by Keyweave, so it cannot be in the primary key`,
      'Use it in an index, or add a field of your own.',
    );
  named('readOnly', options.readOnly);
  named('hidden', options.hidden);
  named('unique', Array.isArray(options.unique) ? options.unique.flat() : (options.unique as undefined));
  const unique = named('unique', uniqueConstraints(options).flat());
  const unfit = unique.find(
    (field) =>
      !scalarKind(field.type) || managed.includes(field.name) !== Object.hasOwn(options.derived ?? {}, field.name),
  );
  if (unfit || uniqueConstraints(options).some((constraint) => constraint.length === 0)) {
    refuse(
      within(site, 'unique'),
      `${unfit?.name ?? 'an empty list'} cannot be unique`,
      'Name fields of the schema that hold one value each.',
    );
  }
  if (unique.length > 0 && templatesOf(key).some((template) => template.type !== 'S')) {
    refuse(
      within(site, 'unique'),
      'unique values are kept as items with text keys, which this table cannot hold',
      'Give the table text keys.',
    );
  }
  const [expiry] = named('ttl', options.ttl === undefined ? [] : [options.ttl]);
  if (expiry && expiry.type.kind !== 'date')
    refuse(within(site, 'ttl'), `${expiry.name} is not a date`, 'Name a z.date() field.');
  for (const [name, { from }] of Object.entries(options.derived ?? {})) {
    const source = named('derived', from).find((field) => managed.includes(field.name));
    if (source)
      refuse(within(site, 'derived', name), `${source.name} is managed too`, "Derive it from the schema's own fields.");
  }
  const indexed = patterns.flatMap((pattern) => [
    ...fieldsOf(templatesOf(pattern)),
    ...named('indexes', Object.keys(pattern.when)),
  ]);
  const exposed = named('encrypted', options.encrypted).find(
    (field) => [...primary, ...indexed, ...unique, expiry].includes(field) || managed.includes(field.name),
  );
  if (exposed)
    refuse(
      within(site, 'encrypted'),
      `${exposed.name} is in a key, a unique constraint or the TTL, or is managed, and so is stored readable`,
      'Take it out of one or the other.',
    );
  const { tenant } = table.options;
  if (tenant !== undefined && !fieldsOf(key.partition).some((field) => field.name === tenant)) {
    refuse(
      key.site,
      `the table keeps tenants apart by ${tenant}, which this partition key lacks`,
      `Add {${tenant}} to pk, or move the entity to another table.`,
    );
  }
}
