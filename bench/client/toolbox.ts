import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import {
  boolean,
  Entity,
  GetItemCommand,
  item,
  list,
  map,
  number,
  PutItemCommand,
  QueryCommand,
  string,
  Table,
  UpdateItemCommand,
} from 'dynamodb-toolbox';
import type { Calls, Contender } from './contender.ts';
import { marshalledReply, type Params } from './marshalling.ts';
import { clientWithTable } from './peer-table.ts';

const name = 'toolbox';
const OPERATIONS: Record<string, string> = {
  PutCommand: 'PutItem',
  GetCommand: 'GetItem',
  UpdateCommand: 'UpdateItem',
  QueryCommand: 'Query',
};

export const contender: Contender = {
  throughSdk: async (config) => calls(DynamoDBDocumentClient.from(await clientWithTable(config, name))),
  alone: (reply) =>
    calls({
      send: (command: { input: Params }) =>
        marshalledReply(reply, OPERATIONS[command.constructor.name] as string, command.input),
    } as unknown as DynamoDBDocumentClient),
};

function calls(documentClient: DynamoDBDocumentClient): Calls {
  const keys = <Prefix extends string>(prefix: Prefix) =>
    ({
      partitionKey: { name: `${prefix}pk`, type: 'string' },
      sortKey: { name: `${prefix}sk`, type: 'string' },
    }) as const;
  const table = new Table({
    documentClient,
    name,
    ...keys(''),
    indexes: { gsi1: { type: 'global', ...keys('gsi1') }, gsi2: { type: 'global', ...keys('gsi2') } },
  });
  const fields = item({
    customerId: string().key(),
    orderId: string().key(),
    status: string().enum('open', 'shipped'),
    placedAt: string(),
    total: number(),
    currency: string(),
    quantity: number(),
    gift: boolean(),
    note: string(),
    warehouse: string(),
    tags: list(string()),
    address: map({ street: string(), city: string(), zip: string() }),
  });
  const indexKey = string().hidden();
  const byTime = indexKey.link<typeof fields>(({ placedAt, orderId }) => `${placedAt}#${orderId}`);
  const Order = new Entity({
    name: 'Order',
    table,
    timestamps: false,
    schema: fields.and({
      gsi1pk: indexKey.link<typeof fields>(({ status }) => `STATUS#${status}`),
      gsi1sk: byTime,
      gsi2pk: indexKey.link<typeof fields>(({ warehouse }) => `WAREHOUSE#${warehouse}`),
      gsi2sk: byTime,
    }),
    computeKey: ({ customerId, orderId }) => ({ pk: `CUSTOMER#${customerId}`, sk: `ORDER#${orderId}` }),
  });
  return {
    // Its result holds the index keys too, so the caller's own object stands for the new item.
    put: (order) =>
      Order.build(PutItemCommand)
        .item(order)
        .send()
        .then(() => order),
    get: async (key) => (await Order.build(GetItemCommand).key(key).send()).Item,
    async update(key, changes) {
      const command = Order.build(UpdateItemCommand).item({ ...key, ...changes });
      const condition = { attr: 'orderId', exists: true } as const;
      return (await command.options({ condition, returnValues: 'ALL_NEW' }).send()).Attributes;
    },
    async query(customerId) {
      const range = { beginsWith: 'ORDER#' };
      const command = table.build(QueryCommand).query({ partition: `CUSTOMER#${customerId}`, range });
      return (await command.entities(Order).send()).Items;
    },
  };
}
