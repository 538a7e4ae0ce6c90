import type { ScalingActivity, ScalingPolicy } from '@keyweave/core/engine/capacity-operations';
import type { Database } from './database.ts';
import { type Call, statement } from './round-trip.ts';

const ACTIVITIES_KEPT = 1000;

const SCALED_TABLES = statement(
  'select name from keyweave.tables where id in (select table_id from keyweave.scaling_policies)',
);
const POLICIES = statement(
  'select keyspace, kind, min_capacity, max_capacity, target, since from keyweave.scaling_policies where table_id = $1 order by 1, 2',
);
const PUT_POLICY = statement(`
  insert into keyweave.scaling_policies values ($1, $2, $3, $4, $5, $6, $7) on conflict (keyspace, kind) do update
  set min_capacity = excluded.min_capacity, max_capacity = excluded.max_capacity, target = excluded.target, since = excluded.since`);
const DELETE_POLICY = statement('delete from keyweave.scaling_policies where keyspace = $1 and kind = $2');
const ACTIVITIES = statement(
  `select activity from keyweave.scaling_activities where table_id = $1 order by id desc limit ${ACTIVITIES_KEPT}`,
);
const ADD_ACTIVITY = statement(`
  with old as (delete from keyweave.scaling_activities where table_id = $1 and id <= (
    select id from keyweave.scaling_activities where table_id = $1 order by id desc offset ${ACTIVITIES_KEPT - 1} limit 1))
  insert into keyweave.scaling_activities (table_id, at, activity) values ($1, $2, $3)`);

export interface StoredPolicy extends ScalingPolicy {
  readonly keyspace: number;
  readonly kind: 'read' | 'write';
  /** When it was set or last acted, in epoch milliseconds. */
  readonly since: number;
}

export function putPolicy(
  tableId: number,
  { keyspace, kind, MinCapacity, MaxCapacity, TargetValue, since }: StoredPolicy,
): Call {
  return [PUT_POLICY, ...[keyspace, kind, tableId, MinCapacity, MaxCapacity, TargetValue, since].map(String)];
}

export function deletePolicy(keyspace: number, kind: StoredPolicy['kind']): Call {
  return [DELETE_POLICY, `${keyspace}`, kind];
}

export function addActivity(tableId: number, activity: ScalingActivity): Call {
  return [ADD_ACTIVITY, `${tableId}`, `${activity.Time}`, JSON.stringify(activity)];
}

/** Auto scaling's policies and its log. They change together with their table's definition. */
export class ScalingStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async scaledTables(): Promise<string[]> {
    return (await this.#database.rows(SCALED_TABLES)).map(([name]) => name as string);
  }

  async policies(tableId: number): Promise<StoredPolicy[]> {
    return (await this.#database.rows(POLICIES, `${tableId}`)).map(([keyspace, kind, min, max, target, since]) => ({
      keyspace: Number(keyspace),
      kind: kind as StoredPolicy['kind'],
      MinCapacity: Number(min),
      MaxCapacity: Number(max),
      TargetValue: Number(target),
      since: Number(since),
    }));
  }

  async activities(tableId: number): Promise<ScalingActivity[]> {
    return (await this.#database.rows(ACTIVITIES, `${tableId}`)).map(([text]) => JSON.parse(text as string));
  }
}
