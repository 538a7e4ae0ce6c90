import type { Session } from '../../client/session.ts';
import type { Item } from '../../engine/attribute-value.ts';
import type { TableDescription, Tag } from '../../engine/table-operations.ts';
import { KeyweaveError } from '../../errors.ts';
import { liveRecoveryDays } from '../../push/live-recovery.ts';

/** What a backup knows of its table, besides the items. */
export interface Manifest {
  readonly table: TableDescription;
  readonly ttlAttribute?: string | undefined;
  readonly recoveryDays?: number | undefined;
  readonly tags: readonly Tag[];
  readonly startedAt: string;
}

export interface Summary {
  readonly items: number;
  readonly finishedAt: string;
  /** Whether the items are as the table was at one moment. */
  readonly snapshot: boolean;
}

/** A backup is a manifest, any number of pages, and a summary. */
export type Part = { manifest: Manifest } | { page: Item[] } | { summary: Summary };

/** A store that lacks an operation lacks the setting too. */
export async function ifSupported<Result>(request: Promise<Result>): Promise<Result | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof KeyweaveError && error.code === 'NotSupported') return undefined;
    throw error;
  }
}

async function tagsOf(session: Session, ResourceArn: string | undefined): Promise<Tag[]> {
  const tags: Tag[] = [];
  for (let page = ResourceArn === undefined ? undefined : { ResourceArn }; page; ) {
    const { Tags = [], NextToken }: { Tags?: Tag[]; NextToken?: string } =
      (await ifSupported(session.send('ListTagsOfResource', page))) ?? {};
    // AWS sets the tags that start with `aws:`, and refuses them from anyone else.
    tags.push(...Tags.filter(({ Key }) => !Key.startsWith('aws:')));
    page = NextToken === undefined ? undefined : { ...page, ...{ NextToken } };
  }
  return tags;
}

export async function readManifest(session: Session, table: TableDescription): Promise<Manifest> {
  const { TableName } = table;
  const ttl = (await ifSupported(session.send('DescribeTimeToLive', { TableName })))?.TimeToLiveDescription;
  return {
    table,
    ttlAttribute: ttl?.TimeToLiveStatus.startsWith('ENABL') ? ttl.AttributeName : undefined,
    recoveryDays: (await ifSupported(liveRecoveryDays(session, TableName))) || undefined,
    tags: await tagsOf(session, table.TableArn),
    startedAt: new Date().toISOString(),
  };
}
