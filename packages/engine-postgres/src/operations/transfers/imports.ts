import { ServiceError } from '@keyweave/core/engine/service-error';
import type {
  ImportSummary,
  ImportTableDescription,
  ImportTableInput,
} from '@keyweave/core/engine/transfer-operations';
import { addTable } from '../../changes/change-table.ts';
import { type Copy, type CopyState, needsOf, newCopy } from '../../recovery/copy.ts';
import { addCopy } from '../../storage/copy-store.ts';
import type { Call } from '../../storage/round-trip.ts';
import { tableArn } from '../../tables/description.ts';
import { requireObjectStore } from '../../transfers/object-store.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid } from '../../validation/invalid.ts';
import { refuseUnsupported } from '../../validation/request-members.ts';
import { copyAt } from '../backups/members.ts';
import type { Handler } from '../operation.ts';
import { newDefinition } from '../tables/create-table.ts';
import { checkBucket, checkText, checkToken, listTransfers, onceForToken, timesOf, withoutNulls } from './members.ts';

const CSV = 'inputFormatOptions.csv';
const NOT_IMPORTED = [
  'LocalSecondaryIndexes',
  'StreamSpecification',
  'Tags',
  'TableClass',
  'DeletionProtectionEnabled',
];

function checkedRequest(input: ImportTableInput): ImportTableInput {
  const { ClientToken, S3BucketSource, InputFormat, InputFormatOptions, TableCreationParameters } = input;
  const check = new Constraints();
  checkToken(check, ClientToken);
  if (check.required(S3BucketSource, 's3BucketSource', 'map')) {
    checkBucket(check, S3BucketSource.S3Bucket, S3BucketSource.S3BucketOwner, 's3BucketSource.');
    checkText(check, S3BucketSource.S3KeyPrefix, 's3BucketSource.s3KeyPrefix', 1024);
  }
  check.required(InputFormat, 'inputFormat', 'string');
  check.oneOf(InputFormat, 'inputFormat', ['DYNAMODB_JSON', 'ION', 'CSV']);
  check.oneOf(input.InputCompressionType, 'inputCompressionType', ['GZIP', 'ZSTD', 'NONE']);
  check.optional(InputFormatOptions, 'inputFormatOptions', 'map');
  const csv = InputFormatOptions?.Csv;
  if (check.optional(csv, CSV, 'map')) {
    checkText(check, csv.Delimiter, `${CSV}.delimiter`, 1, /^[,;:|\t ]$/);
    if (check.optional(csv.HeaderList, `${CSV}.headerList`, 'list')) {
      check.length('', csv.HeaderList.length, `${CSV}.headerList`, 1, 255);
      for (const name of csv.HeaderList) check.required(name, `${CSV}.headerList.member`, 'string');
    }
  }
  check.required(TableCreationParameters, 'tableCreationParameters', 'map');
  check.finish();
  if (csv != null && InputFormat !== 'CSV') throw invalid('InputFormatOptions.Csv needs the InputFormat CSV');
  refuseUnsupported(TableCreationParameters, NOT_IMPORTED);
  const InputCompressionType = input.InputCompressionType ?? 'NONE';
  return withoutNulls({
    ClientToken,
    S3BucketSource,
    InputFormat,
    InputFormatOptions,
    InputCompressionType,
    TableCreationParameters,
  });
}

function failureOf({ failure, skipped }: CopyState): CopyState['failure'] {
  if (failure || !skipped?.count) return failure;
  const rows = skipped.count === 1 ? '1 row was' : `${skipped.count} rows were`;
  return { code: 'ItemValidationError', message: `${rows} not imported, starting with:\n${skipped.first.join('\n')}` };
}

function summaryOf(copy: Copy): ImportSummary {
  const { state } = copy;
  const { S3BucketSource, InputFormat } = state.import as ImportTableInput;
  const outcome = state.cancelled ? 'CANCELLED' : failureOf(state) ? 'FAILED' : 'COMPLETED';
  const ImportStatus = state.stages.length > 0 ? 'IN_PROGRESS' : outcome;
  return {
    ImportArn: copy.arn,
    ImportStatus,
    TableArn: tableArn(copy.tableName),
    S3BucketSource,
    InputFormat,
    ...timesOf(copy),
  };
}

function describe(copy: Copy): ImportTableDescription {
  const { state } = copy;
  const summary = summaryOf(copy);
  const failure = summary.ImportStatus === 'FAILED' ? failureOf(state) : undefined;
  const errors = state.skipped?.count ?? 0;
  return {
    ...(state.import as ImportTableInput),
    ...summary,
    TableId: state.target.definition.TableId,
    ErrorCount: errors,
    ProcessedSizeBytes: state.bytes,
    ProcessedItemCount: state.items + errors,
    ImportedItemCount: state.items,
    FailureCode: failure?.code,
    FailureMessage: failure?.message,
  };
}

export const importTable: Handler<'ImportTable'> = async (context, input) => {
  const request = checkedRequest(input);
  const name = tableNameOf(request.TableCreationParameters.TableName, 'tableCreationParameters.tableName');
  const { place } = requireObjectStore(context);
  const started = await onceForToken(context, 'import', request, async (requestHash) => {
    const definition = { ...(await newDefinition(context, request.TableCreationParameters)), loading: true as const };
    const base = await newCopy(context, 'import', name);
    let copy: Copy | undefined;
    const start = (id: number): Call[] => {
      const target = { id, name, definition };
      const stages = ['load', 'index', 'activate'] as const;
      copy = { ...base, place, state: { stages, target, items: 0, bytes: 0, import: request, requestHash } };
      return [addCopy(copy, needsOf(copy.state), request.ClientToken)];
    };
    if (await addTable(context, name, definition, start)) return copy as Copy;
    throw new ServiceError('ResourceInUseException', `Table already exists: ${name}`);
  });
  return { ImportTableDescription: describe(started) };
};

export const describeImport: Handler<'DescribeImport'> = async (context, input) => ({
  ImportTableDescription: describe(await copyAt(context, 'import', input.ImportArn)),
});

export const listImports: Handler<'ListImports'> = async (context, input) => {
  const { copies, NextToken } = await listTransfers(context, 'import', input, input.PageSize, 'pageSize');
  return { ImportSummaryList: copies.map(summaryOf), NextToken };
};
