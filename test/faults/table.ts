import { hash } from 'node:crypto';
import type { Value } from './linearizability.ts';
import type { Answer, Server } from './server.ts';
import { until } from './until.ts';

export interface Item {
  readonly pk: { S: string };
  /** The id of the last write. */
  readonly writer: { S: string };
  /** The index's key, which some items lack. */
  readonly shelf?: { S: string } | undefined;
  readonly balance?: { N: string };
  readonly padding?: { S: string };
}

export interface StreamChange {
  readonly Keys: Pick<Item, 'pk'>;
  readonly SequenceNumber: string;
  readonly OldImage?: Item;
  readonly NewImage?: Item;
}

export const ACCOUNTS = ['account0', 'account1', 'account2', 'account3'];

export function keyOf(key: string): Pick<Item, 'pk'> {
  return { pk: { S: key } };
}

/** One item in sixteen spans several pages and does not compress. */
export function itemOf(key: string, id: string): Item {
  const digest = hash('sha512', id);
  const shelf = digest < '4' ? undefined : { S: digest.charAt(0) };
  const blocks = digest.endsWith('0') ? 150 : 1;
  const padding = Array.from({ length: blocks }, (_, n) => hash('sha512', `${id} ${n}`)).join('');
  return { ...keyOf(key), writer: { S: id }, shelf, padding: { S: padding } };
}

export function writerOf(item: Item | undefined): Value {
  return item?.writer.S ?? null;
}

/** The table under test, with a sparse GSI and a stream. Each request goes to the servers in turn until one answers it. */
export class Table {
  readonly name: string;
  readonly #servers: readonly Server[];
  #turn = 0;

  constructor(servers: readonly Server[], name: string) {
    this.#servers = servers;
    this.name = name;
  }

  async create(): Promise<void> {
    const keyedBy = (AttributeName: string): object[] => [{ AttributeName, KeyType: 'HASH' }];
    await this.#send('CreateTable', {
      TableName: this.name,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: ['pk', 'shelf'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
      KeySchema: keyedBy('pk'),
      GlobalSecondaryIndexes: [
        { IndexName: 'shelves', KeySchema: keyedBy('shelf'), Projection: { ProjectionType: 'ALL' } },
      ],
      StreamSpecification: { StreamEnabled: true, StreamViewType: 'NEW_AND_OLD_IMAGES' },
    });
  }

  /** A change to the table waits for every commit still on its way, such as that of a server that was killed. */
  async awaitStragglers(): Promise<void> {
    await this.#send('UpdateTable', { TableName: this.name, DeletionProtectionEnabled: true });
  }

  async scan(IndexName?: 'shelves'): Promise<Item[]> {
    const items: Item[] = [];
    let ExclusiveStartKey: unknown;
    do {
      const page = await this.#send('Scan', { TableName: this.name, IndexName, ExclusiveStartKey });
      items.push(...page.Items);
      ExclusiveStartKey = page.LastEvaluatedKey;
    } while (ExclusiveStartKey);
    return items;
  }

  /** Gives a function that reads the next page of the stream, from its start. */
  async openStream(): Promise<() => Promise<StreamChange[]>> {
    const StreamArn = (await this.#send('DescribeTable', { TableName: this.name })).Table.LatestStreamArn;
    const [{ ShardId }] = (await this.#send('DescribeStream', { StreamArn })).StreamDescription.Shards;
    let { ShardIterator } = await this.#send('GetShardIterator', {
      StreamArn,
      ShardId,
      ShardIteratorType: 'TRIM_HORIZON',
    });
    return async () => {
      const { Records, NextShardIterator } = await this.#send('GetRecords', { ShardIterator });
      ShardIterator = NextShardIterator;
      return Records.map((record: { dynamodb: StreamChange }) => record.dynamodb);
    };
  }

  #send(operation: string, input: object): Promise<Answer['body']> {
    return until(`${operation} is answered`, async () => {
      const answer = await this.#servers[this.#turn++ % this.#servers.length]?.send(operation, input);
      if (answer?.status === 400) throw new Error(`${operation} was refused: ${JSON.stringify(answer.body)}`);
      return answer?.outcome === 'done' && answer.body;
    });
  }
}
