import type { EntityOptions, KeyOptions, PatternOptions, RawKeyFormat } from '@keyweave/core/model/options';
import { isIdentifier } from '../emit/source-text.ts';
import { checkKnownOptions, refuse, type Site, within } from '../problem.ts';
import { type Field, scalarKind, scalarType } from '../schema/value-type.ts';
import {
  attributesOf,
  fieldsOf,
  type IndexIr,
  type KeyTemplate,
  type PatternIr,
  type TableFrame,
  templateSource,
  templatesOf,
} from './ir.ts';
import { fieldNamed, plainTemplate, readTemplate, type TemplateContext } from './read-template.ts';

const KEY_OPTIONS = ['pk', 'sk', 'raw', 'shards'];
const PATTERN_OPTIONS = [...KEY_OPTIONS, 'local', 'index', 'when', 'project'];
const MAX_SHARDS = 100;
const METHODS = [
  'create',
  'put',
  'get',
  'update',
  'upsert',
  'delete',
  'check',
  'getMany',
  'putMany',
  'deleteMany',
  'query',
  'scan',
  'key',
  'parse',
  'params',
  'then',
];

/** Reads one entity's primary key, and then its access patterns. */
export class PatternReader {
  /** The key attributes that earlier keys write, for indexes that reuse one. */
  readonly #written = new Map<string, KeyTemplate | 'sparse'>();
  readonly key: PatternIr;

  constructor(
    readonly table: TableFrame,
    readonly site: Site,
    readonly options: EntityOptions,
    readonly fields: readonly Field[],
    readonly marker: Readonly<Record<string, string>>,
    readonly accepts: TemplateContext['accepts'],
  ) {
    const keySite = within(site, 'key');
    const key = options.key ?? {};
    checkKnownOptions(keySite, key, KEY_OPTIONS);
    const templates = this.#templates(keySite, key, table.key);
    this.key = {
      ...templates,
      entity: site.name,
      name: undefined,
      site: keySite,
      local: false,
      declaredIndex: undefined,
      needs: [],
      when: {},
      projection: undefined,
    };
    for (const field of fieldsOf(templatesOf(this.key))) {
      if (field.optional || field.type.nullable) {
        refuse(
          keySite,
          `${field.name} is in the primary key, but it is ${field.optional ? 'optional' : 'nullable'}`,
          'Make it required, or give it a default.',
        );
      }
    }
    this.#remember(table.key, this.key);
  }

  pattern(name: string, options: PatternOptions): PatternIr {
    const site = within(this.site, 'indexes', name);
    if (!isIdentifier(name) || METHODS.includes(name) || name in Object.prototype) {
      refuse(
        site,
        `"${name}" cannot be the name of an index method`,
        'Choose a name such as byStatus, which no other method has.',
      );
    }
    checkKnownOptions(site, options, PATTERN_OPTIONS);
    const index = options.index === undefined ? undefined : this.#declared(site, options.index);
    const local = index?.local ?? options.local === true;
    if (local && (options.pk !== undefined || options.shards !== undefined))
      refuse(site, "a local index keeps the table's partition key", 'Leave out pk and shards, or leave out local.');
    if (local && this.table.key.sort.length === 0)
      refuse(site, 'a table without a sort key cannot have a local index', 'Make the index global.');
    const templates = this.#templates(site, options, index, local);
    const keyFields = fieldsOf([...templates.partition, ...templates.sort]);
    const when = this.#when(within(site, 'when'), options.when ?? {});
    if (
      Object.keys(when).length > 0 &&
      [...templates.partition, ...templates.sort].every((template) => template.borrowed)
    ) {
      refuse(
        site,
        'every item has the attributes of this index, so `when` cannot keep any out',
        'Give the index a key attribute that is not a field.',
      );
    }
    const pattern: PatternIr = {
      ...templates,
      ...(local && { shards: this.key.shards }),
      entity: this.site.name,
      name,
      site,
      local,
      declaredIndex: index?.name,
      needs: keyFields.filter((field) => field.optional || field.type.nullable).map((field) => field.name),
      when,
      projection: this.#projection(site, options.project, index, keyFields, Object.keys(when)),
    };
    if (index) this.#remember(index, pattern);
    return pattern;
  }

  #declared(site: Site, name: string): IndexIr {
    const index = this.table.declaredIndexes.find((each) => each.name === name);
    return (
      index ??
      refuse(
        within(site, 'index'),
        `the table declares no index "${name}"`,
        `Add it to defineTable's indexes, or leave out \`index\` to have one picked.`,
      )
    );
  }

  #remember(index: IndexIr, pattern: PatternIr): void {
    const isSparse = pattern.needs.length > 0 || Object.keys(pattern.when).length > 0;
    for (const [position, attribute] of attributesOf(index).entries()) {
      const template = templatesOf(pattern)[position] as KeyTemplate;
      const isUnusable =
        !template.plain && (isSparse || (position === 0 && pattern.shards !== undefined && index.name !== undefined));
      if (!this.#written.has(attribute)) this.#written.set(attribute, isUnusable ? 'sparse' : template);
    }
  }

  /** `index` is absent where the compiler will pick the attributes. */
  #templates(
    site: Site,
    options: KeyOptions,
    index: IndexIr | undefined,
    local = false,
  ): Pick<PatternIr, 'partition' | 'sort' | 'shards'> {
    const { shards } = options;
    const raw = readRaw(within(site, 'raw'), options.raw, this.fields);
    const read = (side: 'pk' | 'sk', attributes: readonly (string | undefined)[]): KeyTemplate[] => {
      const context: TemplateContext = {
        site: within(site, side),
        fields: this.fields,
        isSort: side === 'sk',
        raw,
        accepts: this.accepts,
      };
      if (attributes.length !== 1 && options[side] !== undefined) {
        if (attributes.length === 0)
          refuse(
            context.site,
            'there is no sort key to hold this',
            'Name one with `sk` in defineTable, or leave this out.',
          );
        refuse(
          context.site,
          'a key of several attributes is made of the fields stored under them',
          'Leave the template out.',
        );
      }
      return attributes.map((attribute) => this.#template(attribute, options[side], context));
    };
    const partition = local
      ? this.key.partition.map((template): KeyTemplate => ({ ...template, borrowed: true }))
      : read('pk', index?.partition ?? [undefined]);
    // An overloaded index has a sort key, and an item without it would be left out.
    const isUnsorted = !index && !local && options.sk === undefined;
    const sort: KeyTemplate[] = isUnsorted
      ? [{ literals: [`${this.site.name}#`], fields: [], type: 'S' }]
      : read('sk', index?.sort ?? [undefined]);
    if (shards !== undefined) {
      if (!Number.isInteger(shards) || shards < 2 || shards > MAX_SHARDS)
        refuse(within(site, 'shards'), `shards is a whole number from 2 to ${MAX_SHARDS}`, 'Ten suits most hot keys.');
      if (partition.some((template) => template.borrowed) || sort.length !== 1) {
        refuse(
          within(site, 'shards'),
          'shards need a partition key template of their own, and one sort key',
          'Use an index that the compiler picks.',
        );
      }
    }
    return { partition, sort, shards };
  }

  #template(attribute: string | undefined, source: string | undefined, context: TemplateContext): KeyTemplate {
    const field = this.fields.find((each) => each.attribute === attribute);
    if (field) return plainTemplate(field, source, context);
    if (attribute !== undefined && Object.hasOwn(this.marker, attribute)) {
      if (source !== undefined) refuse(context.site, `${attribute} is the entity's marker`, 'Leave the template out.');
      return { literals: [this.marker[attribute] as string], fields: [], type: 'S', borrowed: true };
    }
    const written = attribute === undefined ? undefined : this.#written.get(attribute);
    if (!written) return readTemplate(source, context);
    const isSharded = attribute === this.table.key.partition[0] && this.key.shards !== undefined;
    if (written === 'sparse' || isSharded)
      refuse(
        context.site,
        `${attribute} belongs to a sparse or sharded key, so it cannot be shared`,
        'Give this index its own attribute.',
      );
    if (source !== undefined && source !== templateSource(written)) {
      refuse(
        context.site,
        `${attribute} already holds '${templateSource(written)}'`,
        'Leave the template out, or use another attribute.',
      );
    }
    return { ...written, borrowed: true };
  }

  #when(site: Site, when: NonNullable<PatternOptions['when']>): PatternIr['when'] {
    const entries = Object.entries(when).map(([name, wanted]) => {
      const { type } = fieldNamed(this.fields, name, site);
      const kind = scalarKind(type);
      const values = [wanted].flat() as (string | number | boolean)[];
      const fits = (value: string | number | boolean): boolean =>
        type.kind === 'enum'
          ? type.values.includes(value)
          : typeof value === (kind === 'text' ? 'string' : kind) &&
            (typeof value !== 'string' || this.accepts(name, value));
      if (values.length === 0 || !values.every(fits)) {
        refuse(
          within(site, name),
          `${name} can never be ${JSON.stringify(wanted)}, so the index would stay empty`,
          'Give a string, number or boolean that the field can hold, or a list of them.',
        );
      }
      return [name, values.toSorted()];
    });
    return Object.fromEntries(entries);
  }

  #projection(
    site: Site,
    project: PatternOptions['project'],
    index: IndexIr | undefined,
    keyFields: readonly Field[],
    gates: readonly string[],
  ): PatternIr['projection'] {
    if (index && project !== undefined)
      refuse(
        within(site, 'project'),
        'a declared index has one projection for all of its patterns',
        'Set `project` on the index in defineTable.',
      );
    if (index ? !index.projection : project === undefined || project === 'all') return undefined;
    const { ttl, keyOnly = [] } = this.options;
    const primary = fieldsOf(templatesOf(this.key));
    const expiry = ttl === undefined ? [] : [fieldNamed(this.fields, ttl, site)];
    if (index?.projection) {
      const held = [...index.projection, ...attributesOf(index), ...attributesOf(this.table.key)];
      const lacking = [...Object.keys(this.marker), ...expiry.map((field) => field.attribute)].filter(
        (attribute) => !held.includes(attribute),
      );
      if (lacking.length > 0)
        refuse(
          site,
          `the index ${index.name} does not hold ${lacking.join(' or ')}, which every read must check`,
          "Add that to the index's `project`.",
        );
      const fields = this.fields.filter((field) => held.includes(field.attribute) || keyOnly.includes(field.name));
      return { fields: fields.map((field) => field.name), attributes: index.projection };
    }
    if (project !== 'keys' && !Array.isArray(project))
      refuse(within(site, 'project'), 'this is not a projection', "Give 'all', 'keys' or a list of fields.");
    const listed = [...gates, ...(project === 'keys' ? [] : project)].map((name) =>
      fieldNamed(this.fields, name, within(site, 'project')),
    );
    const fields = this.fields.filter((field) => [...primary, ...keyFields, ...expiry, ...listed].includes(field));
    const attributes = [
      ...Object.keys(this.marker),
      ...fields.filter(({ name }) => !keyOnly.includes(name)).map((field) => field.attribute),
    ];
    return {
      fields: fields.map((field) => field.name),
      attributes: attributes.filter((name) => !attributesOf(this.table.key).includes(name)).sort(),
    };
  }
}

function readRaw(site: Site, raw: KeyOptions['raw'], fields: readonly Field[]): RawKeyFormat | undefined {
  if (raw === undefined || raw === true) return raw && {};
  checkKnownOptions(site, raw, ['case', 'pad', 'width', 'separator']);
  if (raw.case !== undefined && raw.case !== 'lower' && raw.case !== 'upper')
    refuse(site, 'this is not a letter case', "Give 'lower' or 'upper'.");
  for (const [name, width] of Object.entries(raw.pad ?? {})) {
    if (scalarType(fieldNamed(fields, name, site).type) !== 'N')
      refuse(site, `${name} is not stored as a number, so "7" and "007" would get one key`, 'Use `width` for text.');
    if (!Number.isInteger(width) || width < 1 || width > 38)
      refuse(site, `${name} cannot be padded to ${width} digits`, 'Give a width from 1 to 38.');
  }
  for (const [name, width] of Object.entries(raw.width ?? {})) {
    if (
      scalarKind(fieldNamed(fields, name, site).type) !== 'text' ||
      !Number.isInteger(width) ||
      width < 1 ||
      width > 1024
    )
      refuse(site, `${name} cannot have a width of ${width}`, 'Give a text field a width from 1 to 1,024.');
  }
  const { separator = false } = raw;
  if (separator !== false && (typeof separator !== 'string' || [...separator].length !== 1))
    refuse(site, 'this is not a separator', 'Give one character, or false.');
  return raw;
}
