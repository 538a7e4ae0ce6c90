import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import type { CannedReply } from './contender.ts';

type WireItem = Parameters<typeof unmarshall>[0];
export type Params = Record<string, object | undefined>;

/** ElectroDB and Toolbox leave marshalling to lib-dynamodb. This does that part of its work alone. */
export async function marshalledReply(reply: CannedReply, operation: string, params: Params): Promise<object> {
  for (const member of [params.Item, params.Key, params.ExpressionAttributeValues]) if (member) marshall(member);
  const { Item, Attributes, Items } = reply(operation) as {
    Item?: WireItem;
    Attributes?: WireItem;
    Items?: WireItem[];
  };
  return {
    Item: Item && unmarshall(Item),
    Attributes: Attributes && unmarshall(Attributes),
    Items: Items?.map((item) => unmarshall(item)),
  };
}
