import type { CreateTableInput } from '@keyweave/core/engine/table-operations';
import { invalidInput } from '@keyweave/core/errors';
import { type AutoScaling, autoScaling, expiryAttribute, recoveryDays } from '@keyweave/core/model/table-settings';
import type { PlannedTable } from '../plan/plan-table.ts';
import { Names, pascalCase } from '../pull/names.ts';

export type Direction = 'read' | 'write';

export const DIRECTIONS: readonly Direction[] = ['read', 'write'];

/** A table with all of its settings, also those that `CreateTable` does not take. */
export interface TableSpec {
  /** Letters and digits, the same under any table prefix: `ShopTable`. */
  readonly id: string;
  readonly definition: CreateTableInput;
  readonly ttlAttribute: string | undefined;
  /** 0 is off. Absent where the model does not say. */
  readonly recoveryDays: number | undefined;
  readonly scaling: Readonly<Record<Direction, Required<AutoScaling> | undefined>>;
  /** They may include the region that it is deployed to. */
  readonly replicas: readonly string[];
  /** As the model gives it: an ARN, an id or an alias. */
  readonly kmsKey: string | undefined;
  /** Whether any entity can be written in a batch, as one with unique values cannot. */
  readonly isBatched: boolean;
}

export function tableSpecs(tables: readonly PlannedTable[], tablePrefix = ''): TableSpec[] {
  const ids = new Names([]);
  return tables.map(({ name, definition, options, entities }) => ({
    id: ids.take(`${pascalCase(name).replace(/^(?![A-Z])/, 'The')}Table`),
    definition: { ...definition, TableName: tablePrefix + name },
    ttlAttribute: expiryAttribute({ entities, options }),
    recoveryDays: options.backups === undefined ? undefined : recoveryDays(options),
    scaling: { read: autoScaling(options, 'read'), write: autoScaling(options, 'write') },
    replicas: options.replicas ?? [],
    isBatched: entities.some((entity) => !entity.options.unique?.length),
    kmsKey: definition.SSESpecification?.KMSMasterKeyId,
  }));
}

/** A global table's provisioned writes must be auto scaled, so a fixed capacity becomes a range of one value. */
export function globalWriteScaling({ definition, scaling }: TableSpec): Required<AutoScaling> | undefined {
  const units = definition.ProvisionedThroughput?.WriteCapacityUnits;
  return scaling.write ?? (units === undefined ? undefined : { min: units, max: units, target: 70 });
}

/** The end of a key's ARN: `key/…` or `alias/…`. */
export function kmsResource(kmsKey: string): string {
  const resource = kmsKey.startsWith('arn:') ? kmsKey.split(':').slice(5).join(':') : kmsKey;
  return /^(key|alias)\//.test(resource) ? resource : `key/${resource}`;
}

/** What KMS calls the table's key in each replica's region. */
export function replicaKey({ definition, kmsKey = '' }: TableSpec): string {
  const resource = kmsResource(kmsKey);
  if (/^(alias\/|key\/mrk-)/.test(resource)) return resource.replace(/^key\//, '');
  throw invalidInput(
    `"${definition.TableName}" has replicas, and its kmsKey exists in one region only. Give a multi-Region key, or an alias that each region has`,
  );
}

/** CloudFormation and the CDK each read some text as a reference, and have no way to escape it. */
export function refuseReferences(specs: readonly TableSpec[]): void {
  const found = /\{\{resolve:|[$#]\{Token\[/.exec(JSON.stringify(specs))?.[0];
  if (found) throw invalidInput(`A name or a tag in the model holds "${found}", which would be read as a reference`);
}
