// An entity's item always goes through the client's intents, which validate it and keep its keys and markers right.
import { sessionOf } from '@keyweave/core/client/connect';
import type { Entity } from '@keyweave/core/client/entity';
import type { Changes } from '@keyweave/core/client/writes/changes';
import { DeleteIntent } from '@keyweave/core/client/writes/delete';
import type { Intent } from '@keyweave/core/client/writes/intent';
import { putIntent } from '@keyweave/core/client/writes/put';
import { write } from '@keyweave/core/client/writes/write';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { Address, Calls, Edit } from '../protocol.ts';
import { entityNamed, ownerOf, type Workspace } from '../workspace.ts';
import { EditIntent } from './edit-intent.ts';
import { typedValues } from './fields.ts';
import { readItem } from './open-item.ts';
import { createAttributes, deleteAttributes, editAttributes } from './write-attributes.ts';

async function run({ db }: Workspace, intent: Intent): Promise<Item> {
  await write(sessionOf(db as object), intent, 'none');
  return intent.key;
}

export function createItem(workspace: Workspace, input: Calls['createItem']['input']): Promise<Item> {
  if (input.entity === undefined) return createAttributes(workspace, input.table, input.values);
  const entity = entityNamed(workspace, input.entity);
  return run(workspace, putIntent(entity, 'create', typedValues(entity, input.values), undefined));
}

function changesOf(entity: Entity, edit: Edit): Changes {
  const set = typedValues(entity, edit.set);
  // A null for a field that takes none means that it has no value.
  return { set, remove: [...edit.remove, ...Object.keys(set).filter((field) => set[field] === undefined)] };
}

export async function editItem(workspace: Workspace, edit: Edit): Promise<object> {
  const entity = ownerOf(workspace, edit.table, edit.seen);
  if (entity) await run(workspace, new EditIntent(entity, edit.seen, changesOf(entity, edit)));
  else await editAttributes(workspace, edit);
  return {};
}

export async function deleteItem(workspace: Workspace, address: Address): Promise<object> {
  const stored = await readItem(workspace, address);
  const entity = stored && ownerOf(workspace, address.table, stored);
  if (entity) await run(workspace, new DeleteIntent(entity, address.key, undefined));
  else if (stored) await deleteAttributes(workspace, address, stored);
  return {};
}
