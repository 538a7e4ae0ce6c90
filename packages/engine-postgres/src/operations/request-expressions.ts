import { type Expressions, parseExpressions } from '../expressions/index.ts';
import { refuseLegacyMembers } from '../validation/request-members.ts';

type Arguments = Parameters<typeof parseExpressions>;

/** The one place where a request's members become expression trees. */
export function expressionsOf(request: Arguments[0], accepted: Arguments[1]): Expressions {
  refuseLegacyMembers(request, accepted);
  return parseExpressions(request, accepted);
}
