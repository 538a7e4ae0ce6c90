import type { Site } from '../problem.ts';
import type { ValueType } from './value-type.ts';

/** Steps into an item: a field's name, a tuple's position, or `null` for any element of a container. */
export type Steps = readonly (string | null)[];

export interface InferredType {
  /** Absent unless it is made of scalars, and lists of them. */
  readonly type: ValueType | undefined;
  readonly optional: boolean;
}

/** What only the text of a model can tell, as its values do not. */
export interface ModelSource {
  docOf(site: Site): string | undefined;
  /** The type that TypeScript finds at a place in an entity's items. */
  typeAt(entity: string, steps: Steps): InferredType | undefined;
  brandsAt(entity: string, steps: Steps): string[];
}

/** For a model that was built in memory. */
export const NO_SOURCE: ModelSource = { docOf: () => undefined, typeAt: () => undefined, brandsAt: () => [] };
