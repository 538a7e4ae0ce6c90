import { sessionOf } from '@keyweave/core/client/connect';
import type { Entity } from '@keyweave/core/client/entity';
import { type AttributeValue, getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { invalidInput, KeyweaveError } from '@keyweave/core/errors';
import { exactNumber } from '@keyweave/core/transfer/fields/read-value';
import { writeValue } from '@keyweave/core/transfer/fields/write-value';
import { canonicalNumber } from '@keyweave/core/values/number';
import { itemSize } from '@keyweave/core/values/size';
import { withoutFlags } from '../advice.ts';
import type { Address, OpenItem } from '../protocol.ts';
import { ownerOf, type Workspace } from '../workspace.ts';

function numbersIn({ N, NS, L, M }: AttributeValue): string[] {
  return N === undefined ? (NS ?? (L ?? Object.values(M ?? {})).flatMap(numbersIn)) : [N];
}

/** The places in a stored value that are missing from what the model makes of it. */
function placesLost(stored: AttributeValue, kept: AttributeValue, place: string): string[] {
  if (stored.L) return stored.L.flatMap((each, at) => placesLost(each, kept.L?.[at] ?? each, `${place}[${at}]`));
  return Object.entries(stored.M ?? {}).flatMap(([name, each]) => {
    const counterpart = kept.M && getOwn(kept.M, name);
    return counterpart ? placesLost(each, counterpart, `${place}.${name}`) : `${place}.${name}`;
  });
}

/** A field as its schema takes it. Throws where saving that again would round a number or drop a part. */
function editableValue(entity: Entity, stored: Item, field: string): AttributeValue | undefined {
  const value = entity.decodeFields(stored, [field])[field];
  if (value === undefined) return undefined;
  const attribute = getOwn(stored, entity.attributeOf(field)) ?? {};
  const saved = entity.encodeAt(entity.path(field), value);
  const [unknown] = placesLost(attribute, saved, field);
  if (unknown) throw invalidInput(`its schema has no ${unknown}, which saving it would drop`);
  const kept = new Set(numbersIn(saved).map(canonicalNumber));
  const lost = numbersIn(attribute).filter((digits) => !kept.has(canonicalNumber(digits)));
  if (lost.length > 0 && typeof value === 'number') return attribute;
  for (const digits of lost) exactNumber(digits);
  return writeValue(entity, field, value, false);
}

function fieldValues(entity: Entity, stored: Item): Pick<OpenItem, 'values' | 'withheld'> {
  const values: Item = {};
  const withheld: Record<string, string> = {};
  for (const field of Object.keys(entity.plan.members)) {
    try {
      const value = editableValue(entity, stored, field);
      if (value) setOwn(values, field, value);
    } catch (error) {
      setOwn(withheld, field, withoutFlags((error as Error).message));
    }
  }
  return { values, withheld };
}

/** Reads as the client's writes will, which see an item of an older shape already upgraded. */
export async function readItem({ engine, db }: Workspace, { table, key }: Address): Promise<Item | undefined> {
  const reader = db ? sessionOf(db).options.engine : engine;
  return (await reader.send('GetItem', { TableName: table, Key: key, ConsistentRead: true })).Item;
}

export async function openItem(workspace: Workspace, address: Address): Promise<OpenItem> {
  const stored = await readItem(workspace, address);
  if (!stored) throw new KeyweaveError('NotFound', 'No item has this key');
  const entity = ownerOf(workspace, address.table, stored);
  return {
    stored,
    bytes: itemSize(stored),
    entity: entity?.name,
    ...(entity ? fieldValues(entity, stored) : { values: stored, withheld: {} }),
  };
}
