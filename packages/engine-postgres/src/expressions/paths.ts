import { type AttributeValue, getOwn, type Item } from '@keyweave/core/engine/attribute-value';
import type { ServiceError } from '@keyweave/core/engine/service-error';
import { MAX_NESTING } from '../validation/attribute-values.ts';
import { invalid } from '../validation/invalid.ts';
import type { Path } from './tree.ts';

/** Paths merged by their common beginnings. One level holds names or positions, never both. */
export type PathTree = Map<string | number, PathNode>;

export interface PathNode {
  /** The position, in the list given, of the first path to reach this node. */
  index: number;
  /** Absent where a path ends. */
  children: PathTree | undefined;
}

export function valueAt(item: Item | undefined, path: Path): AttributeValue | undefined {
  let value = item && getOwn(item, path[0]);
  for (let depth = 1; depth < path.length && value !== undefined; depth++) {
    const step = path[depth] as string | number;
    value = typeof step === 'number' ? value.L?.[step] : value.M && getOwn(value.M, step);
  }
  return value;
}

/** Refuses paths of which one holds another, or which take one attribute for both a map and a list. */
export function pathTree(paths: readonly Path[]): PathTree {
  const root: PathTree = new Map();
  paths.forEach((path, index) => {
    let level = root;
    for (let depth = 0; depth < path.length; depth++) {
      const step = path[depth] as string | number;
      const isLast = depth === path.length - 1;
      let node = level.get(step);
      if (node === undefined) {
        node = { index, children: isLast ? undefined : new Map() };
        level.set(step, node);
      } else {
        const earlier = paths[node.index] as Path;
        if (isLast || node.children === undefined) throw clash('overlap', earlier, path);
        if (typeof earlier[depth + 1] !== typeof path[depth + 1]) throw clash('conflict', earlier, path);
      }
      level = node.children ?? level;
    }
  });
  return root;
}

/** The entries of a level that holds list positions, lowest first. */
export function byPosition(level: PathTree): [number, PathNode][] {
  return [...(level as Map<number, PathNode>)].sort(([a], [b]) => a - b);
}

export function holdsPositions(level: PathTree): boolean {
  return typeof level.keys().next().value === 'number';
}

/** The rules on a projection's paths, and on an update's targets. */
export function checkDisjoint(paths: readonly Path[]): void {
  paths.forEach(checkPath);
  if (paths.length > 1) pathTree(paths);
}

export function checkPath(path: Path): void {
  if (path.length > MAX_NESTING) {
    throw invalid(`The document path has too many nesting levels; nesting levels: ${path.length}`);
  }
}

export function showPath(path: Path): string {
  return `[${path.map((step) => (typeof step === 'number' ? `[${step}]` : step)).join(', ')}]`;
}

function clash(how: 'overlap' | 'conflict', one: Path, two: Path): ServiceError {
  return invalid(
    `Two document paths ${how} with each other; must remove or rewrite one of these paths; path one: ${showPath(one)}, path two: ${showPath(two)}`,
  );
}
