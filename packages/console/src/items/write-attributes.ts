// Writes of items that no entity owns.
import { pick } from '@keyweave/core/client/derivations';
import { Expression } from '@keyweave/core/client/expression';
import { type AttributeValue, getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import type { PutItemInput, UpdateItemInput } from '@keyweave/core/engine/item-operations';
import { isServiceError } from '@keyweave/core/engine/service-error';
import { invalidInput, KeyweaveError } from '@keyweave/core/errors';
import { isReserved } from '@keyweave/core/keys/reserved';
import { findTarget, hasUnknownLayout, keyAttributesOf } from '@keyweave/core/transfer/target';
import { itemSize } from '@keyweave/core/values/size';
import type { Address, Edit } from '../protocol.ts';
import { ownerOf, type Workspace } from '../workspace.ts';
import { changedMeanwhile, requireAsSeen } from './edit-intent.ts';

/** As many as an expression of 4 KB and 300 operators can guard. */
const ATTRIBUTES_PER_REQUEST = 120;

/** Refuses what only a model can keep right, and gives the table's key attributes. */
async function checkUnowned(workspace: Workspace, table: string, item: Item): Promise<string[]> {
  const target = await findTarget(workspace.db ?? workspace.engine, { table });
  if (await hasUnknownLayout(target)) {
    throw invalidInput(
      `"${table}" is laid out by a Keyweave model, which keeps its index keys and unique values right. Start the console in that project, or pass its --config`,
    );
  }
  const keyAttributes = keyAttributesOf(target.live);
  const missing = keyAttributes.find((name) => !getOwn(item, name));
  if (missing !== undefined) throw invalidInput(`The key attribute ${missing} is missing`);
  if (isReserved(item[keyAttributes[0] as string] as AttributeValue))
    throw invalidInput("This partition key belongs to Keyweave's own items, which cannot be changed here");
  const owner = ownerOf(workspace, table, item);
  if (owner) throw invalidInput(`This would be an item of ${owner.name}. Create it as one, so that it gets its keys`);
  return keyAttributes;
}

function ifConditionFails(refusal: KeyweaveError): (error: unknown) => never {
  return (error) => {
    throw isServiceError(error, 'ConditionalCheckFailedException') ? refusal : error;
  };
}

export async function createAttributes(workspace: Workspace, table: string, item: Item): Promise<Item> {
  const keyAttributes = await checkUnowned(workspace, table, item);
  const request: PutItemInput = { TableName: table, Item: item };
  requireAsSeen(request, {}, keyAttributes);
  await workspace.engine
    .send('PutItem', request)
    .catch(ifConditionFails(new KeyweaveError('AlreadyExists', 'An item with this key exists')));
  return pick(item, keyAttributes);
}

/** Takes these attributes from one version of an item to another, if they are still as the first has them. */
async function changeAttributes(
  { engine }: Workspace,
  { table, key }: Address,
  names: readonly string[],
  [from, to]: [Item, Item],
): Promise<void> {
  const expression = new Expression();
  const clauses = Object.entries({
    SET: names.filter((name) => getOwn(to, name)).map((name) => expression.equals(name, getOwn(to, name))),
    REMOVE: names.filter((name) => !getOwn(to, name)).map((name) => expression.name(name)),
  }).flatMap(([verb, parts]) => (parts.length > 0 ? `${verb} ${parts.join(', ')}` : []));
  const request: UpdateItemInput = { TableName: table, Key: key, UpdateExpression: clauses.join(' ') };
  // With the key among them, an item that was deleted meanwhile does not come back in part.
  requireAsSeen(expression.attachTo(request), { ...from, ...key }, [...Object.keys(key), ...names]);
  await engine.send('UpdateItem', request).catch(ifConditionFails(changedMeanwhile()));
}

/** What shrinks goes first, so that no step takes the item over the size limit unless the last does. */
function stepsFor({ seen, set, remove }: Edit): string[][] {
  const sizeIn = (item: Item, name: string): number => (getOwn(item, name) ? itemSize(pick(item, [name])) : 0);
  const names = [...Object.keys(set), ...remove]
    .map((name) => ({ name, growth: sizeIn(set, name) - sizeIn(seen, name) }))
    .sort((a, b) => a.growth - b.growth)
    .map(({ name }) => name);
  return Array.from({ length: Math.ceil(names.length / ATTRIBUTES_PER_REQUEST) }, (_, step) =>
    names.slice(step * ATTRIBUTES_PER_REQUEST, (step + 1) * ATTRIBUTES_PER_REQUEST),
  );
}

/** Sends only the changes. A put could not notice an attribute that was added meanwhile, and would drop it. */
export async function editAttributes(workspace: Workspace, edit: Edit): Promise<void> {
  const { table, seen, set } = edit;
  const keyAttributes = await checkUnowned(workspace, table, { ...seen, ...set });
  const steps = stepsFor(edit);
  const moved = keyAttributes.find((name) => steps.flat().includes(name));
  if (moved !== undefined) throw invalidInput(`${moved} is part of the key. Duplicate the item, and delete this one`);
  const done: string[][] = [];
  try {
    for (const names of steps) {
      await changeAttributes(workspace, edit, names, [seen, set]);
      done.unshift(names);
    }
  } catch (error) {
    for (const names of done) await changeAttributes(workspace, edit, names, [set, seen]).catch(savedInPart);
    throw error;
  }
}

function savedInPart(): never {
  throw new KeyweaveError('VersionConflict', 'Only some of your changes were saved, and they could not be taken back');
}

export async function deleteAttributes(workspace: Workspace, { table, key }: Address, stored: Item): Promise<void> {
  await checkUnowned(workspace, table, stored);
  await workspace.engine.send('DeleteItem', { TableName: table, Key: key });
}
