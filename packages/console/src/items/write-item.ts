// An entity's item always goes through the client's intents, which validate it and keep its keys and markers right.
import { sessionOf } from '@keyweave/core/client/connect';
import type { Entity } from '@keyweave/core/client/entity';
import type { Changes } from '@keyweave/core/client/writes/changes';
import { DeleteIntent } from '@keyweave/core/client/writes/delete';
import type { Intent } from '@keyweave/core/client/writes/intent';
import { putIntent } from '@keyweave/core/client/writes/put';
import { write } from '@keyweave/core/client/writes/write';
import type { Item } from '@keyweave/core/engine/attribute-value';
import { KeyweaveError } from '@keyweave/core/errors';
import { itemsEqual } from '@keyweave/core/values/compare';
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

/**
 * The key that the client knows a stored item by. During a migration that is not yet where it lies. Gives nothing for
 * an item whose fields lead somewhere else, where a write through the client would reach another item.
 */
function clientKeyOf(entity: Entity, stored: Item, { key }: Address): Item | undefined {
  try {
    const values = entity.decodeFields(stored, entity.keyFields);
    const places = [entity.key(values), ...(entity.upgrader?.formerKeys(values) ?? [])];
    return places.some((place) => itemsEqual(place, key)) ? places[0] : undefined;
  } catch (error) {
    if (error instanceof KeyweaveError) return undefined;
    throw error;
  }
}

export async function editItem(workspace: Workspace, edit: Edit): Promise<Item> {
  const entity = ownerOf(workspace, edit.table, edit.seen);
  if (!entity) return editAttributes(workspace, edit).then(() => edit.key);
  if (!clientKeyOf(entity, edit.seen, edit)) {
    const cause = `The key of this ${entity.name} is not the one that its fields give. Duplicate it, and delete this one`;
    throw new KeyweaveError('CorruptItem', cause);
  }
  return run(workspace, new EditIntent(entity, edit.seen, changesOf(entity, edit)));
}

export async function deleteItem(workspace: Workspace, address: Address): Promise<object> {
  const stored = await readItem(workspace, address);
  if (!stored) return {};
  const entity = ownerOf(workspace, address.table, stored);
  if (entity)
    await run(workspace, new DeleteIntent(entity, clientKeyOf(entity, stored, address) ?? address.key, undefined));
  else await deleteAttributes(workspace, address, stored);
  return {};
}
