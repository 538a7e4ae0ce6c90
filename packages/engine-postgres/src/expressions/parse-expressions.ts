import { isServiceError } from '@keyweave/core/engine/service-error';
import { stringOf } from '../validation/attribute-values.ts';
import { invalid } from '../validation/invalid.ts';
import { checkCondition } from './check-condition.ts';
import { checkUpdate } from './check-update.ts';
import { keyTests } from './key-condition.ts';
import { checkDisjoint } from './paths.ts';
import { bindAction, bindCondition, bindPath } from './syntax/bind.ts';
import { cached } from './syntax/cache.ts';
import { parseCondition } from './syntax/condition.ts';
import { parseProjection } from './syntax/path.ts';
import { type Placeholders, readPlaceholders } from './syntax/placeholders.ts';
import { parseUpdate } from './syntax/update.ts';
import type { Condition, Expressions, Path, Update } from './tree.ts';

const MEMBERS = [
  'UpdateExpression',
  'ConditionExpression',
  'ProjectionExpression',
  'FilterExpression',
  'KeyConditionExpression',
] as const;

export type ExpressionMember = (typeof MEMBERS)[number];

type RequestMembers = Partial<
  Record<ExpressionMember | 'ExpressionAttributeNames' | 'ExpressionAttributeValues', unknown>
>;

const conditionSyntax = cached(parseCondition);
const updateSyntax = cached(parseUpdate);
const projectionSyntax = cached(parseProjection);

/**
 * Reads a request's expressions, and refuses whatever is wrong with them regardless of table and item.
 * Members that the operation does not accept are ignored, as DynamoDB ignores any member that it does not know.
 */
export function parseExpressions(request: object, accepted: readonly ExpressionMember[]): Expressions {
  const members: RequestMembers = request;
  const given = placeholdersOf(members, accepted);

  function read<Tree>(
    member: ExpressionMember,
    compile: (source: string, given: Placeholders) => Tree,
  ): Tree | undefined {
    const source = members[member];
    if (!isPresent(source) || !accepted.includes(member)) return undefined;
    try {
      return compile(stringOf(source, member), given);
    } catch (error) {
      throw isServiceError(error, 'ValidationException') ? invalid(`Invalid ${member}: ${error.message}`) : error;
    }
  }

  const update = read('UpdateExpression', compileUpdate);
  const condition = read('ConditionExpression', compileCondition);
  const keyCondition = read('KeyConditionExpression', compileCondition);
  const filter = read('FilterExpression', compileCondition);
  const projection = read('ProjectionExpression', compileProjection);
  given.names.checkAllUsed();
  given.values.checkAllUsed();
  return { condition, filter, update, projection, keyCondition: keyCondition && keyTests(keyCondition) };
}

function placeholdersOf(members: RequestMembers, accepted: readonly ExpressionMember[]): Placeholders {
  const names = members.ExpressionAttributeNames;
  if (isPresent(names) && !accepted.some((member) => isPresent(members[member]))) {
    throw invalid('ExpressionAttributeNames can only be specified when using expressions');
  }
  const values = accepted.some(takesValues) ? members.ExpressionAttributeValues : undefined;
  if (isPresent(values) && !accepted.some((member) => takesValues(member) && isPresent(members[member]))) {
    const absent = MEMBERS.filter((member) => takesValues(member) && accepted.includes(member));
    const reason = `${absent.join(' and ')} ${absent.length > 1 ? 'are' : 'is'} null`;
    throw invalid(`ExpressionAttributeValues can only be specified when using expressions: ${reason}`);
  }
  return readPlaceholders(names, values);
}

function takesValues(member: ExpressionMember): boolean {
  return member !== 'ProjectionExpression';
}

function isPresent(member: unknown): boolean {
  return member !== undefined && member !== null;
}

function compileCondition(source: string, given: Placeholders): Condition {
  const condition = bindCondition(conditionSyntax(source), given);
  checkCondition(condition);
  return condition;
}

function compileUpdate(source: string, given: Placeholders): Update {
  const update = updateSyntax(source).map((action) => bindAction(action, given));
  checkUpdate(update);
  return update;
}

function compileProjection(source: string, given: Placeholders): Path[] {
  const paths = projectionSyntax(source).map((path) => bindPath(path, given));
  checkDisjoint(paths);
  return paths;
}
