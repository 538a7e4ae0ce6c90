import type { Session } from '../client/session.ts';
import type { Table } from '../client/table.ts';
import type { Item } from '../engine/attribute-value.ts';
import type { PageOutput, UpdateItemInput } from '../engine/item-operations.ts';
import { isServiceError } from '../engine/service-error.ts';
import { KeyweaveError } from '../errors.ts';
import { settled } from '../push/live-table.ts';
import { isEncrypted } from '../transfer/target.ts';

const FORMAT = 1;

/**
 * One trigger's items in its state table. They are kept apart from the data, as a checkpoint written there would be a
 * change in the very stream that it follows.
 */
export class StateTable {
  #ready: Promise<void> | undefined;

  constructor(
    readonly session: Session,
    readonly source: Table,
    readonly name: string,
    readonly trigger: string,
  ) {}

  key(kind: string, id: string): Item {
    return { pk: { S: `${this.trigger}#${this.source.name}#${kind}` }, sk: { S: id } };
  }

  /** Creates the table if need be. A failure is not remembered. */
  open(): Promise<void> {
    this.#ready ??= this.#open().catch((error) => {
      this.#ready = undefined;
      throw error;
    });
    return this.#ready;
  }

  async put(kind: string, id: string, attributes: Item): Promise<void> {
    await this.session.send('PutItem', { TableName: this.name, Item: { ...this.key(kind, id), ...attributes } });
  }

  async get(kind: string, id: string): Promise<Item | undefined> {
    return (await this.session.send('GetItem', { TableName: this.name, Key: this.key(kind, id), ConsistentRead: true }))
      .Item;
  }

  async delete(kind: string, id: string): Promise<void> {
    await this.session.send('DeleteItem', { TableName: this.name, Key: this.key(kind, id) });
  }

  /** Gives the new item, or nothing if the condition failed. Applying the change twice must be harmless. */
  async update(
    kind: string,
    id: string,
    change: Omit<UpdateItemInput, 'TableName' | 'Key'>,
  ): Promise<Item | undefined> {
    const request = { TableName: this.name, Key: this.key(kind, id), ReturnValues: 'ALL_NEW', ...change } as const;
    try {
      return (await this.session.sendRaw('UpdateItem', request, true)).Attributes;
    } catch (error) {
      if (isServiceError(error, 'ConditionalCheckFailedException')) return undefined;
      throw this.session.failure(error);
    }
  }

  async *list(kind: string): AsyncGenerator<Item> {
    const request = {
      TableName: this.name,
      KeyConditionExpression: 'pk = :pk',
      ExpressionAttributeValues: { ':pk': this.key(kind, '').pk } as Item,
      ConsistentRead: true,
    };
    for (let start: object | undefined = {}; start; ) {
      const { Items = [], LastEvaluatedKey }: PageOutput = await this.session.send('Query', { ...request, ...start });
      yield* Items;
      start = LastEvaluatedKey && { ExclusiveStartKey: LastEvaluatedKey };
    }
  }

  /** Dead letters hold the source's items, so they are encrypted if it is, also where it became so later. */
  async matchEncryption(): Promise<void> {
    const isSealed = async (TableName: string): Promise<boolean> =>
      isEncrypted((await this.session.send('DescribeTable', { TableName })).Table);
    if (!(await isSealed(this.source.name)) || (await isSealed(this.name))) return;
    await this.session.send('UpdateTable', { TableName: this.name, SSESpecification: { Enabled: true } });
  }

  async #open(): Promise<void> {
    if (!(await settled(this.session, this))) await this.#create();
    await this.matchEncryption();
    const stamp = await this.update('trigger', 'format', {
      UpdateExpression: 'SET stateFormat = if_not_exists(stateFormat, :format)',
      ExpressionAttributeValues: { ':format': { N: `${FORMAT}` } },
    });
    if (Number(stamp?.stateFormat?.N) > FORMAT)
      throw new KeyweaveError(
        'IncompatibleDatabase',
        `"${this.name}" was written by a newer Keyweave. Upgrade this one`,
      );
  }

  async #create(): Promise<void> {
    const { session } = this;
    const { Table: source } = await session.send('DescribeTable', { TableName: this.source.name });
    await session
      .sendRaw(
        'CreateTable',
        {
          TableName: this.name,
          BillingMode: 'PAY_PER_REQUEST',
          KeySchema: [
            { AttributeName: 'pk', KeyType: 'HASH' },
            { AttributeName: 'sk', KeyType: 'RANGE' },
          ],
          AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
          ...(isEncrypted(source) && { SSESpecification: { Enabled: true } }),
        },
        true,
      )
      .catch((error) => {
        if (!isServiceError(error, 'ResourceInUseException')) throw session.failure(error);
      });
    await settled(session, this);
  }
}
