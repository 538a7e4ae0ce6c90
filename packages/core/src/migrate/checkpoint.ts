import { Expression } from '../client/expression.ts';
import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { Item } from '../engine/attribute-value.ts';
import { layoutKey } from '../push/layout-record.ts';
import { sendActions } from './rewriter.ts';

const ATTRIBUTE = '_progress';
/** Older progress is dropped: too much may have been written behind it. */
const KEPT_MS = 24 * 60 * 60 * 1000;

export interface SegmentProgress {
  readonly scanned: number;
  /** Everything up to here is done. */
  readonly position?: Item | undefined;
  readonly finished?: boolean;
}

interface Saved {
  readonly job: string;
  readonly at: number;
  readonly segments: SegmentProgress[];
}

/** How far a migration has got. It is kept in the table, so that any machine can resume it. */
export class Checkpoint {
  #saving: Promise<unknown> = Promise.resolve();

  constructor(
    readonly session: Session,
    readonly table: Table,
    /** Differs between runs that cannot continue each other's work. */
    readonly job: string,
  ) {}

  async load(): Promise<SegmentProgress[] | undefined> {
    const text = (await this.session.readConsistently(this.table, layoutKey(this.table)))?.[ATTRIBUTE]?.S;
    const saved: Saved | undefined = text === undefined ? undefined : JSON.parse(text);
    return saved?.job === this.job && Date.now() - saved.at < KEPT_MS ? saved.segments : undefined;
  }

  /** Without `segments`, forgets the progress. */
  save(segments?: SegmentProgress[]): Promise<unknown> {
    const write = (): Promise<unknown> => {
      const expression = new Expression();
      const name = expression.name(ATTRIBUTE);
      const saved = segments && { S: JSON.stringify({ job: this.job, at: Date.now(), segments } satisfies Saved) };
      const UpdateExpression = saved ? `SET ${name} = ${expression.value(saved)}` : `REMOVE ${name}`;
      const request = {
        TableName: this.table.name,
        Key: layoutKey(this.table),
        UpdateExpression,
        ExpressionAttributeNames: {},
      };
      return sendActions(this.session, [{ kind: 'Update', request: expression.attachTo(request) }]);
    };
    this.#saving = this.#saving.then(write);
    return this.#saving;
  }
}
