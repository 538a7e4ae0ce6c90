import type { CollectionModel, EntityModel, TableModel } from '@keyweave/core/model/define-table';
import { byName, fingerprint } from '@keyweave/core/model/fingerprint';
import type { TableIndexOptions } from '@keyweave/core/model/options';
import { checkKnownOptions, gather, modelError, refuse, type Site, within } from '../problem.ts';
import { Describer } from '../schema/describe.ts';
import { type ModelSource, NO_SOURCE } from '../schema/model-source.ts';
import { checkRelations } from './check-relations.ts';
import { checkSettings, SETTING_NAMES } from './check-settings.ts';
import type { EntityCache } from './entity-cache.ts';
import type { EntityIr, IndexIr, TableFrame, TableIr } from './ir.ts';
import { readCollection } from './read-collection.ts';
import { readEntity } from './read-entity.ts';

const TABLE_OPTIONS = ['pk', 'sk', 'marker', 'ttlAttribute', 'indexes', 'tenant', ...SETTING_NAMES];
export const RESOURCE_NAME = /^[\w.-]{3,255}$/;
/** Names that the generated file uses for something else. */
export const TAKEN_NAMES = [
  'Db',
  'TenantDb',
  'Entities',
  'TenantEntities',
  'Date',
  'Set',
  'Map',
  'ReadonlyMap',
  'ReadonlySet',
  'ReadonlyArray',
  'Uint8Array',
  'Buffer',
  'BigInt',
];

/** Reduces what a model's module exports to the intermediate form. */
export function readModel(
  exports: Readonly<Record<string, unknown>>,
  source: ModelSource = NO_SOURCE,
  cache?: EntityCache,
): TableIr[] {
  const found = new Map<TableModel, string[]>();
  const exportNames = new Map<unknown, string>();
  for (const [name, value] of Object.entries(exports).sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (!exportNames.has(value)) exportNames.set(value, name);
    const declaration = value as TableModel | EntityModel | CollectionModel | undefined;
    if (declaration?.kind === 'keyweave.table')
      found.set(declaration, found.get(declaration)?.length === 1 ? (found.get(declaration) as string[]) : [name]);
    else if (declaration?.kind === 'keyweave.entity' && !found.has(declaration.table))
      found.set(declaration.table, [name, 'table']);
  }
  if (found.size === 0)
    throw modelError("The model exports no table. Write, for example: export const shop = defineTable('shop');");
  const models = [...found].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
  checkNames(models.map(([model]) => model));
  const entityOf = (frame: TableFrame, entity: EntityModel): EntityIr => {
    const exportName = exportNames.get(entity);
    const read = (from: ModelSource): EntityIr => readEntity(frame, new Describer(entity, from, exportName));
    return cache ? cache.get(entity, exportName, source, read) : read(source);
  };
  const tables = gather(models, ([model, exportPath]) => readTable(model, exportPath, entityOf, source));
  checkRelations(tables.flatMap((table) => table.entities));
  return tables;
}

function checkNames(tables: readonly TableModel[]): void {
  const seen = new Set<string>();
  const sites: Site[] = tables.flatMap((table) => [
    { kind: 'table', name: table.name, path: [] },
    ...table.entities.map(({ name }): Site => ({ kind: 'entity', name, path: [] })),
    ...table.collections.map(({ name }): Site => ({ kind: 'collection', name, path: [] })),
  ]);
  gather(sites, (site) => {
    const isTable = site.kind === 'table';
    if (isTable && !RESOURCE_NAME.test(site.name))
      refuse(
        site,
        'DynamoDB would refuse this table name',
        'Use 3 to 255 letters, digits, dots, dashes and underscores.',
      );
    if (!isTable && !/^[A-Z]\w*$/.test(site.name))
      refuse(
        site,
        'the name must start with a capital, and hold only letters, digits and underscores',
        'Rename it, as in OrderLine.',
      );
    if (!isTable && TAKEN_NAMES.includes(site.name))
      refuse(site, 'the generated client needs this name for a type', 'Choose another.');
    if (seen.has(`${isTable} ${site.name}`)) refuse(site, 'this name is declared twice', 'Rename one of the two.');
    seen.add(`${isTable} ${site.name}`);
  });
}

function readTable(
  model: TableModel,
  exportPath: readonly string[],
  entityOf: (frame: TableFrame, entity: EntityModel) => EntityIr,
  source: ModelSource,
): TableIr {
  const frame = readFrame(model);
  if (model.entities.length === 0)
    refuse(
      frame.site,
      'the table has no entities',
      "Declare one with .entity(), in a file that the model's module imports.",
    );
  const entities = gather(byName(model.entities), (entity) => entityOf(frame, entity));
  const collections = gather(byName(model.collections), (collection) => ({
    ...readCollection(entities, collection),
    doc: source.docOf({ kind: 'collection', name: collection.name, path: [] }),
  }));
  return { ...frame, exportPath, fingerprint: fingerprint(model), entities, collections };
}

function readFrame({ name, options }: TableModel): TableFrame {
  const site: Site = { kind: 'table', name, path: [] };
  checkKnownOptions(site, options, TABLE_OPTIONS);
  const { pk = 'pk', sk = options.pk === undefined ? 'sk' : undefined, ttlAttribute = '_ttl' } = options;
  const key = readIndex(site, undefined, sk === undefined ? { pk } : { pk, sk }, pk);
  checkSettings(site, options);
  const declaredIndexes = Object.entries(options.indexes ?? {}).map(([indexName, index]) => {
    const at = within(site, 'indexes', indexName);
    checkKnownOptions(at, index, ['pk', 'sk', 'local', 'project']);
    if (!RESOURCE_NAME.test(indexName))
      refuse(
        at,
        'DynamoDB would refuse this index name',
        'Use 3 to 255 letters, digits, dots, dashes and underscores.',
      );
    return readIndex(at, indexName, index, pk);
  });
  return { name, site, options, key, declaredIndexes, ttlAttribute };
}

function readIndex(
  site: Site,
  name: string | undefined,
  { pk = [], sk = [], local = false, project = 'all' }: TableIndexOptions,
  tablePartition: string,
): IndexIr {
  const partition = local ? [tablePartition] : [pk].flat();
  const sort = [sk].flat();
  const all = [...partition, ...sort];
  const most = name === undefined || local ? 1 : 4;
  const isValid = all.every(
    (attribute) =>
      typeof attribute === 'string' &&
      attribute !== '' &&
      !(attribute in Object.prototype) &&
      Buffer.byteLength(attribute) <= 255,
  );
  if (
    !isValid ||
    new Set(all).size < all.length ||
    partition.length === 0 ||
    partition.length > most ||
    sort.length > most ||
    (local && sort.length === 0)
  ) {
    refuse(
      site,
      'these key attributes are not valid',
      `Name ${local ? 'one sk attribute' : most === 1 ? 'one pk attribute and at most one sk attribute' : 'one to four pk attributes and up to four sk attributes'}, all different.`,
    );
  }
  if (project !== 'all' && project !== 'keys' && !Array.isArray(project))
    refuse(site, 'this is not a projection', "Give 'all', 'keys' or a list of attributes.");
  return {
    name,
    local,
    partition,
    sort,
    projection: project === 'all' ? undefined : project === 'keys' ? [] : project,
  };
}
