import type { Session } from '../../client/session.ts';
import type { Item } from '../../engine/attribute-value.ts';
import { finishedBackup } from './kept-backups.ts';
import { ifSupported } from './manifest.ts';

/** A table's items at one moment, which the store keeps until they have been read. */
export interface Snapshot {
  readonly takenAt: string;
  pages(): AsyncGenerator<Item[]>;
  release(): Promise<void>;
}

/** Gives nothing on a store that cannot take one, such as AWS. */
export async function takeSnapshot(session: Session, TableName: string): Promise<Snapshot | undefined> {
  const created = await ifSupported(session.send('CreateSnapshot', { TableName }));
  if (created === undefined) return undefined;
  const { BackupArn, BackupCreationDateTime } = created.BackupDetails;
  return {
    takenAt: new Date(BackupCreationDateTime * 1000).toISOString(),
    async *pages() {
      await finishedBackup(session, BackupArn);
      let NextToken: string | undefined;
      do {
        const page = await session.send('ScanBackup', { BackupArn, NextToken });
        NextToken = page.NextToken;
        yield page.Items;
      } while (NextToken !== undefined);
    },
    async release() {
      // One that cannot be deleted now expires by itself.
      await session
        .with({ signal: undefined })
        .send('DeleteBackup', { BackupArn })
        .catch(() => undefined);
    },
  };
}
