import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Entity } from '../client/entity.ts';
import { type AttributeValue, getOwn, type Item } from '../engine/attribute-value.ts';
import { invalidInput } from '../errors.ts';
import { isReserved } from '../keys/reserved.ts';
import { chooseFormat } from './choose-format.ts';
import { at, exactNumber } from './fields/read-value.ts';
import { writeValue } from './fields/write-value.ts';
import { writeWhole } from './files.ts';
import type { Column } from './formats/csv-cells.ts';
import { type Format, writeRows } from './formats/index.ts';
import { RowProblem } from './formats/row.ts';
import { scanPages } from './scan-pages.ts';
import { findTarget, isEncrypted, keyAttributesOf, type Store, type Target, type TargetOptions } from './target.ts';

export interface ExportOptions extends TargetOptions {
  /** The default comes from the file's name. */
  format?: Format | undefined;
  /** The default is whether the file's name ends in `.gz`. */
  gzip?: boolean | undefined;
  /** Replaces a file that exists. */
  overwrite?: boolean | undefined;
  /** Allows an encrypted table, or encrypted fields, to be written out readable. */
  unencrypted?: boolean | undefined;
  onProgress?: ((exported: number) => void) | undefined;
}

export interface ExportResult {
  table: string;
  exported: number;
}

function fieldsOf(entity: Entity, item: Item, isCell: boolean): Item {
  const row: Item = {};
  for (const [field, value] of Object.entries(entity.decode(item))) {
    const written = at(`${entity.name}.${field}`, () => {
      const digits = getOwn(item, entity.attributeOf(field))?.N;
      if (typeof value === 'number' && digits !== undefined) exactNumber(digits);
      return value === undefined ? undefined : writeValue(entity, field, value, isCell);
    });
    if (written) row[field] = written;
  }
  return row;
}

function keyColumns({ live }: Target): Column[] {
  return keyAttributesOf(live).map((name) => ({
    name,
    tag: live.AttributeDefinitions.find(({ AttributeName }) => AttributeName === name)?.AttributeType ?? 'S',
  }));
}

/**
 * Writes a table's items, or one entity's, to a file or a stream. Keyweave's own items are left out.
 * It scans, so it is no snapshot of a table that is being written.
 */
export async function exportItems(
  store: Store,
  file: string | Writable,
  options: ExportOptions = {},
): Promise<ExportResult> {
  const format = chooseFormat(file, options.format);
  const target = await findTarget(store, options);
  const { session, live, entity } = target;
  const described = format === 'dynamodb-json' || format === 'ion' ? undefined : entity;
  if (!options.unencrypted && (isEncrypted(live) || described?.cipher)) {
    const subject = isEncrypted(live) ? `"${live.TableName}" is encrypted` : `${entity?.name} has encrypted fields`;
    throw invalidInput(`${subject}, and an export is readable. Pass --unencrypted, or use \`keyweave backup\``);
  }
  const partitionKey = keyAttributesOf(live)[0] as string;
  const result = { table: live.TableName, exported: 0 };

  async function* pages(): AsyncGenerator<Item[]> {
    for await (const page of scanPages(session, live.TableName)) {
      const now = session.shared.now();
      const items = page.filter(
        (item) => !isReserved(item[partitionKey] as AttributeValue) && (entity?.isLive(item, now) ?? true),
      );
      yield described ? items.map((item) => fieldsOf(described, item, format === 'csv')) : items;
      result.exported += items.length;
      options.onProgress?.(result.exported);
    }
  }
  const fields = described && Object.keys(described.plan.members).map((name): Column => ({ name, tag: 'S' }));
  const layout = { columns: fields ?? keyColumns(target), untyped: fields !== undefined };
  const gzip = options.gzip ?? (typeof file === 'string' && /\.gz$/i.test(file));
  function write(sink: Writable): Promise<void> {
    const text = Readable.from(writeRows(pages(), format, layout), { objectMode: false });
    return gzip ? pipeline(text, createGzip(), sink) : pipeline(text, sink);
  }

  try {
    await (typeof file === 'string' ? writeWhole(file, options.overwrite === true, write) : write(file));
  } catch (error) {
    throw error instanceof RowProblem ? invalidInput(`An item cannot be exported: ${error.message}`) : error;
  }
  return result;
}
