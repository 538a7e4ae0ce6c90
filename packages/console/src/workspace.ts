import { sessionOf } from '@keyweave/core/client/connect';
import type { Entity } from '@keyweave/core/client/entity';
import type { RootClient } from '@keyweave/core/client/types';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { Engine } from '@keyweave/core/engine/engine';
import { onlyReads } from '@keyweave/core/engine/only-reads';
import { invalidInput, KeyweaveError } from '@keyweave/core/errors';
import type { TableOutline } from '@keyweave/core/model/outline';
import { withHook } from '@keyweave/core/wrappers/hook';
import { fieldsOf } from './items/fields.ts';
import type { ModelTable, Overview } from './protocol.ts';

export interface Model {
  db: RootClient<object>;
  outline: readonly TableOutline[];
}

export interface WorkspaceOptions {
  engine: Engine;
  /** Makes the client on the engine that it is handed, which may refuse writes. */
  loadModel?: ((engine: Engine) => Promise<Model>) | undefined;
  /** Allows changes through an engine that is not Keyweave's own. */
  write?: boolean | undefined;
}

/** What the console works on. */
export interface Workspace {
  readonly engine: Engine;
  readonly db: RootClient<object> | undefined;
  readonly overview: Overview;
}

/** Asking sees through wrappers such as `withCache`, and `aws()` refuses without sending anything. */
function isOwnEngine(engine: Engine): Promise<boolean> {
  return engine.send('DescribeCounters', {}).then(
    () => true,
    () => false,
  );
}

function refusingWrites(engine: Engine): Engine {
  return withHook(engine, ({ operation, input }, send) => {
    if (onlyReads(operation, input)) return send();
    throw new KeyweaveError('AccessDenied', 'This console is read-only. Start it with --write to make changes');
  });
}

function tablesOf({ db, outline }: Model): ModelTable[] {
  return sessionOf(db).shared.tables.map(({ name, entities, plan }) => ({
    name,
    entities: entities.map((entity) => ({ name: entity.name, fields: fieldsOf(entity) })),
    patterns: outline.find((table) => table.name === plan.definition.TableName)?.patterns ?? [],
  }));
}

export async function openWorkspace({ engine: given, loadModel, write }: WorkspaceOptions): Promise<Workspace> {
  // An engine connects on first use. A store that cannot be reached should stop the command, not fail each page.
  await given.send('ListTables', { Limit: 1 }).catch((error) => {
    if (error?.name !== 'AccessDeniedException') throw error;
  });
  const ownEngine = await isOwnEngine(given);
  const readOnly = !ownEngine && !write;
  const engine = readOnly ? refusingWrites(given) : given;
  let modelProblem: string | undefined;
  const model = await loadModel?.(engine).catch((error: Error) => {
    modelProblem = error.message;
    return undefined;
  });
  const target = given.target ?? "the config file's engine";
  return {
    engine,
    db: model?.db,
    overview: { target, readOnly, ownEngine, model: model ? tablesOf(model) : [], modelProblem },
  };
}

export function entityNamed({ db }: Workspace, name: string): Entity {
  const entity = db && sessionOf(db).shared.entities.get(name);
  if (!entity) throw invalidInput(`The model has no entity "${name}"`);
  return entity;
}

export function ownerOf({ db }: Workspace, table: string, item: Item): Entity | undefined {
  const entities = db && sessionOf(db).shared.tables.find(({ name }) => name === table)?.entities;
  return entities?.find(({ plan }) => plan.owns(item));
}
