import { type AttributeValue, getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { invalid } from '../validation/invalid.ts';
import { byPosition, holdsPositions, type PathNode, type PathTree, pathTree } from './paths.ts';
import type { Update } from './tree.ts';
import { updatedValues } from './update-values.ts';

type NewValues = readonly (AttributeValue | undefined)[];

/**
 * The item after an update. `old` is left as it was, and shares its unchanged values with the result.
 * A missing item starts as its key; if the update only takes things away it stays missing, and the result is `undefined`.
 */
export function applyUpdate(update: Update | undefined, old: Item | undefined, key: Item): Item | undefined {
  if (update === undefined || update.length === 0) return old ?? key;
  if (old !== undefined) return applyActions(update, old);
  const additions = update.filter(({ kind }) => kind === 'SET' || kind === 'ADD');
  return additions.length > 0 ? applyActions(additions, key) : undefined;
}

function applyActions(update: Update, old: Item): Item {
  return rewriteMembers(old, pathTree(update.map(({ path }) => path)), updatedValues(update, old));
}

function rewriteMembers(old: Item, level: PathTree, values: NewValues): Item {
  const members = { ...old };
  for (const [name, node] of level as Map<string, PathNode>) {
    const value = rewriteValue(getOwn(old, name), node, values);
    if (value === undefined) delete members[name];
    else setOwn(members, name, value);
  }
  return members;
}

/** Positions mean the old list: gaps close only at the end, and targets past the end are appended in order. */
function rewriteElements(old: readonly AttributeValue[], level: PathTree, values: NewValues): AttributeValue[] {
  const elements: (AttributeValue | undefined)[] = [...old];
  for (const [position, node] of byPosition(level)) {
    elements[Math.min(position, elements.length)] = rewriteValue(old[position], node, values);
  }
  return elements.filter((element) => element !== undefined);
}

function rewriteValue(old: AttributeValue | undefined, node: PathNode, values: NewValues): AttributeValue | undefined {
  const { children } = node;
  if (children === undefined) return values[node.index];
  if (holdsPositions(children)) {
    if (old?.L !== undefined) return { L: rewriteElements(old.L, children, values) };
  } else if (old?.M !== undefined) {
    return { M: rewriteMembers(old.M, children, values) };
  }
  throw invalid('The document path provided in the update expression is invalid for update');
}
