export { type BackupInfo, type BackupOptions, backupTable } from './backup/backup-table.ts';
export { type RestoreOptions, type RestoreResult, restoreTable, verifyBackup } from './backup/restore-table.ts';
export { type ExportOptions, type ExportResult, exportItems } from './export-items.ts';
export type { Format } from './formats/row.ts';
export { type BadRow, type ImportOptions, type ImportResult, importItems } from './import/import-items.ts';
