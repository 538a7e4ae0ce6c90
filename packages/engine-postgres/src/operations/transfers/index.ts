import type { OperationGroup } from '../operation.ts';
import { describeExport, exportTableToPointInTime, listExports } from './exports.ts';
import { describeImport, importTable, listImports } from './imports.ts';

export const transferOperations: OperationGroup = {
  ImportTable: { writes: true, run: importTable },
  DescribeImport: { writes: false, run: describeImport },
  ListImports: { writes: false, run: listImports },
  ExportTableToPointInTime: { writes: true, run: exportTableToPointInTime },
  DescribeExport: { writes: false, run: describeExport },
  ListExports: { writes: false, run: listExports },
};
