import { PARTITION_LIMITS } from '@keyweave/core/capacity/partitions';
import { writeUnits } from '@keyweave/core/capacity/units';
import { type EntityIr, fieldsOf, type PatternIr } from '../model/ir.ts';
import type { PlannedTable } from '../plan/plan-table.ts';
import { type Field, scalarKind, scalarType } from '../schema/value-type.ts';

export interface Advice {
  readonly kind: 'hot-partition' | 'projection' | 'local-index';
  /** The access pattern or entity that it is about. */
  readonly subject: string;
  readonly text: string;
}

/** How many values a field can take, where that is few. */
function variety({ type }: Field): number {
  if (type.kind === 'enum') return type.values.length;
  return scalarKind(type) === 'boolean' ? 2 : Number.POSITIVE_INFINITY;
}

function hotPartition(subject: string, pattern: PatternIr): Advice[] {
  const fields = fieldsOf(pattern.partition);
  const keys = fields.reduce((count, field) => count * (pattern.when[field.name]?.length ?? variety(field)), 1);
  if (pattern.local || pattern.shards !== undefined || keys === Number.POSITIVE_INFINITY) return [];
  const where = keys === 1 ? 'All of its items share one partition key' : `Its items share only ${keys} partition keys`;
  const effect = pattern.name === undefined ? '' : ', and a throttled index throttles writes to the table';
  const text = `${where}. One key may get no more than ${PARTITION_LIMITS.write} write or ${PARTITION_LIMITS.read} read units a second${effect}. Above that, add \`shards\`, or a field with many values.`;
  return [{ kind: 'hot-partition', subject, text }];
}

function wastefulProjection(subject: string, entity: EntityIr, pattern: PatternIr, bytes: number): Advice[] {
  const bulky = entity.fields
    .filter(({ type }) => scalarType(type) === 'B' || !scalarKind(type))
    .map(({ name }) => name);
  if (pattern.name === undefined || pattern.projection || (bulky.length === 0 && writeUnits(bytes) === 1)) return [];
  const cause =
    bulky.length > 0 ? `, including ${bulky.join(', ')}, which can be large` : `, ${bytes} bytes in a typical item`;
  return [
    {
      kind: 'projection',
      subject,
      text: `The index copies every field${cause}, and every change to an item is written to it again. If its readers need only some, list them in \`project\`.`,
    },
  ];
}

function unboundedCollection(entity: EntityIr): Advice[] {
  const partition = fieldsOf(entity.key.partition);
  const open = fieldsOf(entity.key.sort).filter(
    (field) => !partition.includes(field) && variety(field) === Number.POSITIVE_INFINITY,
  );
  if (open.length === 0) return [];
  const owner =
    partition.length > 0 ? `for one ${partition.map(({ name }) => name).join(' and ')}` : 'in its one partition';
  const text = `The table has a local index, so one partition key can hold only 10 GB, and nothing bounds the number of items ${owner}. Past that, writes fail. If it could grow so far, make the local patterns global.`;
  return [{ kind: 'local-index', subject: entity.name, text }];
}

export function adviceOn(table: PlannedTable, sizes: readonly { name: string; bytes: number }[]): Advice[] {
  return table.entities.flatMap((entity) => {
    const bytes = sizes.find(({ name }) => name === entity.name)?.bytes ?? 0;
    const perPattern = [entity.key, ...entity.patterns].flatMap((pattern) => {
      const subject = `${entity.name}.${pattern.name ?? 'query'}`;
      return [...hotPartition(subject, pattern), ...wastefulProjection(subject, entity, pattern, bytes)];
    });
    return [...perPattern, ...(table.definition.LocalSecondaryIndexes ? unboundedCollection(entity) : [])];
  });
}
