import { type AttributeValue, getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import { byPosition, holdsPositions, type PathNode, type PathTree, pathTree } from './paths.ts';
import type { Path } from './tree.ts';

// A page projects each of its items by the same paths.
const trees = new WeakMap<readonly Path[], PathTree>();

/** The parts of an item that the paths lead to, inside their parents. Chosen list elements close up, in order. */
export function project(item: Item, paths: readonly Path[]): Item {
  let tree = trees.get(paths);
  if (tree === undefined) {
    tree = pathTree(paths);
    trees.set(paths, tree);
  }
  return projectMembers(item, tree) ?? {};
}

function projectMembers(members: Item, level: PathTree): Item | undefined {
  let chosen: Item | undefined;
  for (const [name, node] of level as Map<string, PathNode>) {
    const value = projectValue(getOwn(members, name), node);
    if (value === undefined) continue;
    chosen ??= {};
    setOwn(chosen, name, value);
  }
  return chosen;
}

function projectValue(value: AttributeValue | undefined, { children }: PathNode): AttributeValue | undefined {
  if (value === undefined || children === undefined) return value;
  if (holdsPositions(children)) {
    const elements = byPosition(children).flatMap(([position, node]) => projectValue(value.L?.[position], node) ?? []);
    return elements.length > 0 ? { L: elements } : undefined;
  }
  const members = value.M && projectMembers(value.M, children);
  return members && { M: members };
}
