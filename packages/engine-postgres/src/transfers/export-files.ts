// An export's files, in DynamoDB's layout. A step that is repeated writes the same bytes under the same key.
import { hash } from 'node:crypto';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { ExportTableInput } from '@keyweave/core/engine/transfer-operations';
import { StoredItem } from '../items/stored-item.ts';
import type { Copy } from '../recovery/copy.ts';
import { Shelf, type ShelfPage } from '../recovery/shelf.ts';
import type { Step } from '../recovery/step.ts';
import { addJob } from '../storage/job-store.ts';
import type { RowPosition } from '../storage/rows.ts';
import { exportFilter, filterOf } from './export-filter.ts';
import { requireObjectStore } from './object-store.ts';

/** A data file holds this many pages, of up to 2 MB each. */
const PAGES_PER_FILE = 4;

function requestOf({ state }: Copy): ExportTableInput {
  return state.export as ExportTableInput;
}

function isIncremental(copy: Copy): boolean {
  return requestOf(copy).ExportType === 'INCREMENTAL_EXPORT';
}

function exportId({ arn }: Copy): string {
  return arn.slice(arn.lastIndexOf('/') + 1);
}

function sharedFolder(copy: Copy): string {
  const prefix = requestOf(copy).S3Prefix?.replace(/\/$/, '');
  return `${prefix ? `${prefix}/` : ''}AWSDynamoDB`;
}

export function exportKey(copy: Copy, name: string): string {
  return `${sharedFolder(copy)}/${exportId(copy)}/${name}`;
}

/** Incremental exports share one folder of data. */
function dataKey(copy: Copy, number: number): string {
  const extension = requestOf(copy).ExportFormat === 'ION' ? 'ion' : 'json';
  const name = `${exportId(copy)}-${`${number}`.padStart(6, '0')}.${extension}.gz`;
  return isIncremental(copy) ? `${sharedFolder(copy)}/data/${name}` : exportKey(copy, `data/${name}`);
}

function put({ context, copy }: Step, key: string, body: Buffer): Promise<string> {
  const { S3Bucket: name, S3BucketOwner: owner, S3SseAlgorithm: algorithm, S3SseKmsKeyId: keyId } = requestOf(copy);
  return requireObjectStore(context).put({ name, owner }, key, body, algorithm && { algorithm, keyId });
}

/** The lines of `manifest-files.json` wait in the keyspace of the export's own id, since they can be many. */
function fileList({ context, copy, state }: Step): Shelf {
  return new Shelf(context, { ...state.target, id: copy.id });
}

export async function announce(step: Step): Promise<void> {
  await put(step, exportKey(step.copy, '_started'), Buffer.alloc(0));
  await step.commit({});
}

async function linePrinter(copy: Copy): Promise<(stored: StoredItem) => string> {
  const { ExportFormat, IncrementalExportSpecification: window } = requestOf(copy);
  const ion = ExportFormat === 'ION' ? await import('@keyweave/core/transfer/formats/ion') : undefined;
  if (!isIncremental(copy))
    return (stored) => ion?.ionLine({ Item: { M: stored.item } }) ?? `{"Item":${stored.text}}\n`;
  return ({ item }) => {
    const { OldImage: _, ...newOnly } = item;
    const record = window?.ExportViewType === 'NEW_IMAGE' ? newOnly : item;
    if (ion) return ion.ionLine({ Record: { M: record } });
    return `${JSON.stringify(Object.fromEntries(Object.entries(record).map(([name, { M }]) => [name, M])))}\n`;
  };
}

/** Gives an item or a record as the export's filter leaves it, if at all. A change is judged by its latest image. */
async function selector({
  context,
  copy,
  state,
  target,
}: Step): Promise<(stored: StoredItem) => StoredItem | undefined> {
  const specification = await filterOf(context, state);
  if (specification === undefined) return (stored) => stored;
  const { keeps, shape } = exportFilter(target.table, specification);
  if (!isIncremental(copy)) return ({ item }) => (keeps(item) ? StoredItem.of(shape(item)) : undefined);
  return ({ item: record }) => {
    const [before, after] = [record.OldImage?.M, record.NewImage?.M];
    if (!keeps((after ?? before) as Item)) return undefined;
    return StoredItem.of({
      ...record,
      ...(before && { OldImage: { M: shape(before) } }),
      ...(after && { NewImage: { M: shape(after) } }),
    });
  };
}

export async function writeDataFile(step: Step): Promise<void> {
  const { copy, state, target } = step;
  const print = await linePrinter(copy);
  const select = await selector(step);
  const texts: Buffer[] = [];
  let [itemCount, bytes, next] = [0, 0, state.cursor?.row];
  do {
    const page: ShelfPage = await target.page(next);
    const kept = page.items.flatMap(({ stored }) => select(stored) ?? []);
    texts.push(Buffer.from(kept.map(print).join('')));
    itemCount += kept.length;
    bytes = page.items.reduce((sum, { stored }) => sum + stored.size, bytes);
    next = page.next;
  } while (next && texts.length < PAGES_PER_FILE);
  const body = await promisify(gzip)(Buffer.concat(texts));
  const files = state.files ?? 0;
  const dataFileS3Key = dataKey(copy, files);
  const etag = await put(step, dataFileS3Key, body);
  const line = JSON.stringify({ itemCount, md5Checksum: hash('md5', body, 'base64'), etag, dataFileS3Key });
  const entry = fileList(step).address({ partition: `${files}`.padStart(16, '0'), sort: '' });
  const before = files === 0 ? { items: 0, bytes: 0 } : state;
  await step.commit(
    { cursor: next && { row: next }, files: files + 1, items: before.items + itemCount, bytes: before.bytes + bytes },
    [{ address: entry, row: StoredItem.of({ line: { S: line } }) }],
  );
}

/** The summary comes last, so a reader who finds it finds everything. */
export async function writeManifests(step: Step): Promise<void> {
  const { context, copy } = step;
  let lines = '';
  let next: RowPosition | undefined;
  do {
    const page = await fileList(step).page(next);
    lines += page.items.map(({ stored }) => `${stored.item.line?.S}\n`).join('');
    next = page.next;
  } while (next);
  // The end time is settled first, so that the summary and its checksum agree whoever writes each.
  if (step.state.endedAt === undefined) return step.commit({ cursor: {}, endedAt: context.clock.now() });
  const manifests = {
    'manifest-files': lines,
    'manifest-summary': JSON.stringify(summaryOf(copy, step.state.endedAt)),
  };
  for (const [name, text] of Object.entries(manifests)) {
    await put(step, exportKey(copy, `${name}.checksum`), Buffer.from(hash('md5', text)));
    await put(step, exportKey(copy, `${name}.json`), Buffer.from(text));
  }
  await step.commit({});
}

function summaryOf(copy: Copy, endedAt: number): object {
  const request = requestOf(copy);
  const window = request.IncrementalExportSpecification;
  const iso = (seconds: number | undefined): string | undefined =>
    seconds === undefined ? undefined : new Date(Math.round(seconds * 1000)).toISOString();
  return {
    version: window ? '2023-08-01' : '2020-06-30',
    exportArn: copy.arn,
    startTime: iso(copy.createdAt / 1000),
    endTime: iso(endedAt / 1000),
    tableArn: request.TableArn,
    tableId: copy.state.target.definition.TableId,
    exportTime: iso(request.ExportTime),
    exportFromTime: iso(window?.ExportFromTime),
    exportToTime: iso(window?.ExportToTime),
    s3Bucket: request.S3Bucket,
    s3Prefix: request.S3Prefix ?? null,
    s3SseAlgorithm: request.S3SseAlgorithm ?? null,
    s3SseKmsKeyId: request.S3SseKmsKeyId ?? null,
    manifestFilesS3Key: exportKey(copy, 'manifest-files.json'),
    billedSizeBytes: copy.state.bytes,
    itemCount: copy.state.items,
    outputFormat: request.ExportFormat,
    outputView: window?.ExportViewType,
    exportType: request.ExportType,
  };
}

export async function discard(step: Step): Promise<void> {
  const { context, copy, state } = step;
  await step.commit(
    {},
    [],
    [state.target.id, copy.id].map((keyspace) => addJob('purge', keyspace, copy.tableName)),
  );
  context.background.wake();
}
