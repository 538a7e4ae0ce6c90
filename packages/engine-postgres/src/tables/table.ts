import type { ScalarType } from '@keyweave/core/engine/attribute-value';
import type { KeySchemaElement } from '@keyweave/core/engine/table-operations';
import type { TableVersion } from '../storage/rows.ts';
import type { TableRecord } from '../storage/table-store.ts';
import type { IndexDefinition, TableDefinition } from './definition.ts';

export interface KeyAttribute {
  readonly name: string;
  readonly type: ScalarType;
}

export interface KeySchema {
  readonly partition: readonly KeyAttribute[];
  readonly sort: readonly KeyAttribute[];
  /** The partition's attributes, then the sort key's. */
  readonly attributes: readonly KeyAttribute[];
}

export interface Index {
  readonly name: string;
  readonly keyspace: number;
  readonly local: boolean;
  readonly backfilling: boolean;
  readonly key: KeySchema;
  /** What identifies an entry: the index's key attributes and the table's, each once. */
  readonly entryKey: readonly KeyAttribute[];
  /** The attributes that an entry holds, or `undefined` for all. */
  readonly projected: ReadonlySet<string> | undefined;
}

/** One version of a table, in the form that requests use. Its `id` is also the keyspace of its items. */
export interface Table extends TableVersion {
  readonly name: string;
  readonly key: KeySchema;
  readonly indexes: readonly Index[];
  readonly definition: TableDefinition;
  /** Whether writes go into the change log. Something must then have a hold on it, or it is never trimmed. */
  readonly logged: boolean;
}

export function tableFromRecord(name: string, { id, version, definition: text }: TableRecord): Table {
  const definition: TableDefinition = JSON.parse(text);
  const key = keySchemaOf(definition.KeySchema, definition);
  const indexes = definition.indexes.map((index) => indexOf(index, keySchemaOf(index.KeySchema, definition), key));
  const { encryption, stream, replication, recovery, copies } = definition;
  const logged = stream?.enabled === true || (replication ?? recovery ?? copies) !== undefined;
  const sealing = encryption && { dataKey: encryption.dataKey, keyspaces: sealedKeyspaces(id, definition) };
  return { name, id, version, key, indexes, definition, logged, stamping: replication, sealing };
}

/** The index of expiry times is not among them: its rows hold only the positions of items. */
export function sealedKeyspaces(id: number, { indexes, replication }: TableDefinition): number[] {
  return [id, ...indexes.map((index) => index.keyspace), ...(replication ? [replication.keyspace] : [])];
}

function keySchemaOf(elements: readonly KeySchemaElement[], definition: TableDefinition): KeySchema {
  const types = new Map(definition.AttributeDefinitions.map((each) => [each.AttributeName, each.AttributeType]));
  const attributes = elements.map(({ AttributeName: name }) => ({ name, type: types.get(name) as ScalarType }));
  const partitionLength = elements.filter((element) => element.KeyType === 'HASH').length;
  return { partition: attributes.slice(0, partitionLength), sort: attributes.slice(partitionLength), attributes };
}

function indexOf(index: IndexDefinition, key: KeySchema, tableKey: KeySchema): Index {
  const entryKey = new Map([...key.attributes, ...tableKey.attributes].map((attribute) => [attribute.name, attribute]));
  const { ProjectionType, NonKeyAttributes = [] } = index.Projection;
  return {
    name: index.IndexName,
    keyspace: index.keyspace,
    local: index.local,
    backfilling: index.backfilling === true,
    key,
    entryKey: [...entryKey.values()],
    projected: ProjectionType === 'ALL' ? undefined : new Set([...entryKey.keys(), ...NonKeyAttributes]),
  };
}
