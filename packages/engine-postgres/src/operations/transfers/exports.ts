import { ServiceError } from '@keyweave/core/engine/service-error';
import type { ExportDescription, ExportSummary, ExportTableInput } from '@keyweave/core/engine/transfer-operations';
import { changeTable } from '../../changes/change-table.ts';
import type { Context } from '../../context.ts';
import { recoverableTime, requireRecovery } from '../../recovery/continuous.ts';
import { type Copy, DAY, needsOf, newCopy, type Stage, shelfRecord } from '../../recovery/copy.ts';
import { pin } from '../../recovery/snapshot.ts';
import { addCopy } from '../../storage/copy-store.ts';
import { tableArn } from '../../tables/description.ts';
import type { Table } from '../../tables/table.ts';
import { exportKey } from '../../transfers/export-files.ts';
import { filterOf, storedFilter } from '../../transfers/export-filter.ts';
import { requireObjectStore } from '../../transfers/object-store.ts';
import { Constraints } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { checkTime, copyAt, withSource } from '../backups/members.ts';
import type { Handler } from '../operation.ts';
import { checkBucket, checkText, checkToken, listTransfers, onceForToken, timesOf, withoutNulls } from './members.ts';

const WINDOW = 'incrementalExportSpecification';
const SHORTEST_WINDOW = 15 * 60 * 1000;
const BAD_TIME = 'InvalidExportTimeException';

function checkedRequest(input: ExportTableInput): ExportTableInput {
  const { ClientToken, TableArn, S3Bucket, S3BucketOwner, S3Prefix, S3SseAlgorithm, S3SseKmsKeyId, ExportTime } = input;
  const { IncrementalExportSpecification: window } = input;
  const check = new Constraints();
  check.required(TableArn, 'tableArn', 'string');
  checkToken(check, ClientToken);
  checkBucket(check, S3Bucket, S3BucketOwner);
  checkText(check, S3Prefix, 's3Prefix', 1024);
  checkText(check, S3SseKmsKeyId, 's3SseKmsKeyId', 2048);
  check.oneOf(S3SseAlgorithm, 's3SseAlgorithm', ['AES256', 'KMS']);
  check.oneOf(input.ExportFormat, 'exportFormat', ['DYNAMODB_JSON', 'ION']);
  check.oneOf(input.ExportType, 'exportType', ['FULL_EXPORT', 'INCREMENTAL_EXPORT']);
  check.optional(window, WINDOW, 'map');
  check.oneOf(window?.ExportViewType, `${WINDOW}.exportViewType`, ['NEW_IMAGE', 'NEW_AND_OLD_IMAGES']);
  check.optional(input.FilterSpecification, 'filterSpecification', 'map');
  check.finish();
  checkTime(window?.ExportToTime, `${WINDOW}.exportToTime`);
  const incremental = input.ExportType === 'INCREMENTAL_EXPORT';
  if (incremental && !checkTime(window?.ExportFromTime, `${WINDOW}.exportFromTime`))
    throw invalid('An INCREMENTAL_EXPORT needs IncrementalExportSpecification.ExportFromTime');
  if (!incremental && window != null)
    throw invalid('IncrementalExportSpecification needs the ExportType INCREMENTAL_EXPORT');
  if (checkTime(ExportTime, 'exportTime') && incremental) throw invalid('An INCREMENTAL_EXPORT takes no ExportTime');
  if (S3SseKmsKeyId != null && S3SseAlgorithm !== 'KMS') throw invalid('S3SseKmsKeyId needs the S3SseAlgorithm KMS');
  return withoutNulls({
    ...{ ClientToken, TableArn, S3Bucket, S3BucketOwner, S3Prefix, S3SseAlgorithm, S3SseKmsKeyId, ExportTime },
    ExportFormat: input.ExportFormat ?? 'DYNAMODB_JSON',
    ExportType: input.ExportType ?? 'FULL_EXPORT',
    IncrementalExportSpecification: window && {
      ExportFromTime: window.ExportFromTime,
      ExportToTime: window.ExportToTime,
      ExportViewType: window.ExportViewType ?? 'NEW_AND_OLD_IMAGES',
    },
  });
}

/** The request's times, and the time from which it needs the log unless that is the present. */
function settleTimes(
  table: Table,
  request: ExportTableInput,
  now: number,
): { times: Partial<ExportTableInput>; since?: number } {
  const { ExportTime, IncrementalExportSpecification: window } = request;
  if (window === undefined) {
    if (ExportTime === undefined) return { times: { ExportTime: now / 1000 } };
    return { times: {}, since: recoverableTime(table, ExportTime, now, 'ExportTime', BAD_TIME) + 1 };
  }
  const from = recoverableTime(table, window.ExportFromTime as number, now, 'ExportFromTime', BAD_TIME);
  const to = recoverableTime(table, window.ExportToTime ?? now / 1000, now, 'ExportToTime', BAD_TIME);
  if (to - from < SHORTEST_WINDOW || to - from > DAY)
    throw new ServiceError(BAD_TIME, 'An incremental export covers from 15 minutes to 24 hours');
  return { times: { IncrementalExportSpecification: { ...window, ExportToTime: to / 1000 } }, since: from };
}

function summaryOf({ arn, state }: Copy): ExportSummary {
  const ExportStatus = state.stages.length > 0 ? 'IN_PROGRESS' : state.failure ? 'FAILED' : 'COMPLETED';
  return { ExportArn: arn, ExportStatus, ExportType: state.export?.ExportType };
}

async function describe(context: Context, copy: Copy): Promise<ExportDescription> {
  const { state } = copy;
  const summary = summaryOf(copy);
  const FilterSpecification = await filterOf(context, state);
  return {
    ...(state.export as ExportTableInput),
    ...summary,
    ...timesOf(copy),
    ...(FilterSpecification && { FilterSpecification }),
    TableId: state.target.definition.TableId,
    ...(summary.ExportStatus === 'FAILED' && {
      FailureCode: state.failure?.code,
      FailureMessage: state.failure?.message,
    }),
    ...(summary.ExportStatus === 'COMPLETED' && {
      ExportManifest: exportKey(copy, 'manifest-summary.json'),
      ItemCount: state.items,
      BilledSizeBytes: state.bytes,
    }),
  };
}

export const exportTableToPointInTime: Handler<'ExportTableToPointInTime'> = async (context, input) => {
  const request = checkedRequest(input);
  const specification = input.FilterSpecification ?? undefined;
  const whole = { ...request, FilterSpecification: specification };
  const started = await onceForToken(context, 'export', whole, (requestHash) =>
    withSource(context, request.TableArn, 'tableArn', async (table) => {
      requireRecovery(table);
      const { place, encrypts } = requireObjectStore(context);
      if (request.S3SseAlgorithm && !encrypts)
        throw invalid('This engine exports to a directory, which has no S3SseAlgorithm');
      const filter = specification && (await storedFilter(context, table, specification));
      const base = await newCopy(context, 'export', table.name);
      const { times, since } = settleTimes(table, request, base.createdAt);
      const [snapshot] = (await context.tableStore.newKeyspaces(1)) as [number];
      const source = shelfRecord(table);
      const gathering: Stage[] = request.IncrementalExportSpecification ? ['collect'] : ['copy', 'rewind'];
      const copy: Copy = {
        ...base,
        place,
        state: {
          stages: [...gathering, 'release', 'announce', 'write', 'manifest', 'discard'],
          source,
          target: { ...source, id: snapshot },
          items: 0,
          bytes: 0,
          export: { ...request, ...times, TableArn: tableArn(table.name) },
          requestHash,
          filter,
        },
      };
      const { definition, calls } = pin(table, copy.id, since);
      await changeTable(context, table, definition, [
        ...calls,
        addCopy(copy, needsOf(copy.state), request.ClientToken),
      ]);
      return copy;
    }),
  );
  return { ExportDescription: await describe(context, started) };
};

export const describeExport: Handler<'DescribeExport'> = async (context, input) => ({
  ExportDescription: await describe(context, await copyAt(context, 'export', input.ExportArn)),
});

export const listExports: Handler<'ListExports'> = async (context, input) => {
  const { copies, NextToken } = await listTransfers(context, 'export', input, input.MaxResults, 'maxResults');
  return { ExportSummaries: copies.map(summaryOf), NextToken };
};
