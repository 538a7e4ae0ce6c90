import type { Item } from '../engine/attribute-value.ts';
import type { InputOf, OperationName } from '../engine/engine.ts';

/** An item that a request names. */
export interface Address {
  readonly tableName: string;
  /** The key, or a whole item. */
  readonly item: Item;
  /** The request overwrites or deletes it, whatever it holds. */
  readonly replaces: boolean;
}

interface SingleRequest {
  TableName: string;
  Key?: Item;
  Item?: Item;
  ConditionExpression?: string;
  ProjectionExpression?: string;
  KeyConditionExpression?: string;
  FilterExpression?: string;
  ExpressionAttributeNames?: Record<string, string>;
}

function addressOf(request: SingleRequest, isPutOrDelete: boolean): Address[] {
  const item = request.Key ?? request.Item;
  return item ? [{ tableName: request.TableName, item, replaces: isPutOrDelete && !request.ConditionExpression }] : [];
}

export function addressesIn(operation: OperationName, input: object): Address[] {
  switch (operation) {
    case 'BatchGetItem':
      return Object.entries((input as InputOf<'BatchGetItem'>).RequestItems).flatMap(([TableName, { Keys }]) =>
        Keys.flatMap((Key) => addressOf({ TableName, Key }, false)),
      );
    case 'BatchWriteItem':
      return Object.entries((input as InputOf<'BatchWriteItem'>).RequestItems).flatMap(([TableName, requests]) =>
        requests.flatMap(({ PutRequest, DeleteRequest }) =>
          addressOf({ TableName, ...PutRequest, ...DeleteRequest }, true),
        ),
      );
    case 'TransactGetItems':
    case 'TransactWriteItems':
      return (input as { TransactItems: Record<string, SingleRequest>[] }).TransactItems.flatMap((action) =>
        Object.entries(action).flatMap(([kind, request]) => addressOf(request, kind === 'Put' || kind === 'Delete')),
      );
    default:
      return addressOf(input as SingleRequest, operation === 'PutItem' || operation === 'DeleteItem');
  }
}

function whole<Request extends Partial<SingleRequest>>(request: Request): Partial<SingleRequest> {
  if (request.ProjectionExpression === undefined) return request;
  const { ProjectionExpression: _, ExpressionAttributeNames = {}, ...rest } = request;
  const used: string[] = `${request.KeyConditionExpression} ${request.FilterExpression}`.match(/#\w+/g) ?? [];
  const names = Object.entries(ExpressionAttributeNames).filter(([token]) => used.includes(token));
  return names.length > 0 ? { ...rest, ExpressionAttributeNames: Object.fromEntries(names) } : rest;
}

/** Asks for whole items, as an upgrade may read any attribute. The client narrows them, and the capacity is the same. */
export function wholeRead(operation: OperationName, input: object, isConsistent: boolean): object {
  const read = (request: object): object => ({ ...whole(request), ...(isConsistent && { ConsistentRead: true }) });
  if (operation !== 'BatchGetItem') return read(input);
  const requests = Object.entries((input as InputOf<'BatchGetItem'>).RequestItems);
  return { ...input, RequestItems: Object.fromEntries(requests.map(([name, request]) => [name, read(request)])) };
}
