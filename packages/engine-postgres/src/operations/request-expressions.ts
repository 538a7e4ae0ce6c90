import { type ExpressionMember, type Expressions, parseExpressions } from '../expressions/index.ts';
import { legacyExpressions } from '../legacy/index.ts';

// JSON cannot carry a symbol, so no caller can bring trees that were never checked.
const TREES = Symbol('trees');

const NONE: Expressions = {
  condition: undefined,
  filter: undefined,
  update: undefined,
  projection: undefined,
  keyCondition: undefined,
};

/** The one place where a request's members become expression trees. */
export function expressionsOf(request: object, accepted: readonly ExpressionMember[]): Expressions {
  const given = treesOf(request) ?? legacyExpressions(request, accepted);
  // Beside the legacy parameters this still refuses placeholders that nothing uses.
  const parsed = parseExpressions(request, accepted);
  if (given === undefined) return parsed;
  return { ...given, filter: given.filter ?? parsed.filter, projection: given.projection ?? parsed.projection };
}

/** A request for another operation, whose expressions were written in PartiQL and are trees already. */
export function withTrees<Request extends object>(request: Request, trees: Partial<Expressions>): Request {
  return { ...request, [TREES]: { ...NONE, ...trees } };
}

export function treesOf(request: object): Expressions | undefined {
  return (request as { [TREES]?: Expressions })[TREES];
}
