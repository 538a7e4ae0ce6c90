import { setTimeout as sleep } from 'node:timers/promises';
import { diceFrom } from '../behaviour/random/dice.ts';
import type { Step, Value } from './linearizability.ts';
import type { Answer, Server } from './server.ts';
import { ACCOUNTS, type Item, itemOf, keyOf, writerOf } from './table.ts';
import { until } from './until.ts';

const CALLERS_PER_SERVER = 4;
const KEYS_IN_USE = 8;
const PAUSE_AFTER_FAILURE = 40;
const TRIES_OF_A_TOKEN = 3;

export type Dice = ReturnType<typeof diceFrom>;

/** One item's part in a write request. */
export interface Write extends Step {
  readonly key: string;
  readonly left: Value;
  readonly outcome: Answer['outcome'];
  readonly transaction?: string;
}

export interface Transfer {
  readonly from: string;
  readonly to: string;
  readonly amount: number;
}

export interface History {
  readonly writes: Write[];
  readonly reads: (Step & { key: string })[];
  /** By the transaction's id, which is also the key of the receipt that it puts. */
  readonly transfers: Map<string, Transfer>;
  /** The sum of the accounts, each time that they were read together. */
  readonly totals: number[];
  /** Replies that no fault excuses. */
  readonly oddReplies: string[];
}

type Change = Pick<Write, 'key' | 'left' | 'found' | 'transaction'>;

/** Callers that write and read one table through every server, and note what they are told. */
export class Workload {
  readonly history: History = { writes: [], reads: [], transfers: new Map(), totals: [], oddReplies: [] };
  readonly #servers: readonly Server[];
  readonly #table: string;
  readonly #lastSeen = new Map<string, Value>();
  /** When the latest transaction that each server acknowledged was sent. */
  readonly #servedAt = new Map<Server, number>();
  readonly #callers: Promise<void>[];
  #failures = 0;
  #time = 0;
  #firstKey = 0;
  #stopped = false;

  constructor(servers: readonly Server[], table: string, seeds: Dice) {
    this.#servers = servers;
    this.#table = table;
    // Each caller has dice of its own, so that its choices do not depend on how the others are scheduled.
    this.#callers = Array.from({ length: servers.length * CALLERS_PER_SERVER }, (_, caller) =>
      this.#keepCalling(caller, diceFrom(seeds.below(2 ** 31))),
    );
  }

  /** Resolves once every server has acknowledged a transaction that was sent after this call. */
  served(): Promise<unknown> {
    const now = this.#time;
    return until('every server takes writes', () =>
      this.#servers.every((each) => (this.#servedAt.get(each) ?? 0) > now),
    );
  }

  /** Resolves once the servers have answered this many more requests with a failure. */
  failed(count: number): Promise<unknown> {
    const enough = this.#failures + count;
    return until('requests fail', () => this.#failures >= enough);
  }

  /** Retires half the keys, so that no later write hides what a fault did to them. */
  moveOn(): void {
    this.#firstKey += KEYS_IN_USE / 2;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#callers);
  }

  async #keepCalling(caller: number, dice: Dice): Promise<void> {
    const server = this.#servers[caller % this.#servers.length] as Server;
    const requests = [
      ...[this.#put, this.#put, this.#updateIf, this.#updateIf, this.#delete, this.#batch],
      ...[this.#transact, this.#transact, this.#get, this.#get, this.#audit],
    ];
    for (let count = 0; !this.#stopped; count++) {
      const inUse = Array.from({ length: KEYS_IN_USE }, (_, n) => `key${this.#firstKey + n}`);
      const keys = dice.some(inUse, 3, 3);
      const request = dice.pick(requests);
      const call = { server, id: `${caller}-${count}`, key: keys[0] as string, keys, dice };
      const status = server.isListening ? (await request.call(this, call)).status : undefined;
      if (status === undefined || status >= 500) await sleep(PAUSE_AFTER_FAILURE);
    }
  }

  async #put({ server, id, key, dice }: Call): Promise<Answer> {
    const start = ++this.#time;
    const blind = dice.oneIn(2);
    const answer = await this.#send(server, 'PutItem', {
      Item: itemOf(key, id),
      ReturnValues: blind ? 'NONE' : 'ALL_OLD',
    });
    const found = answer.outcome === 'done' && !blind ? writerOf(answer.body.Attributes) : undefined;
    this.#noteWrites(start, answer.outcome, [{ key, left: id, found }]);
    return answer;
  }

  async #delete({ server, key }: Call): Promise<Answer> {
    const start = ++this.#time;
    const answer = await this.#send(server, 'DeleteItem', { Key: keyOf(key), ReturnValues: 'ALL_OLD' });
    const found = answer.outcome === 'done' ? writerOf(answer.body.Attributes) : undefined;
    this.#noteWrites(start, answer.outcome, [{ key, left: null, found }]);
    return answer;
  }

  async #updateIf({ server, id, key }: Call): Promise<Answer> {
    const start = ++this.#time;
    const found = this.#lastSeen.get(key) ?? null;
    const answer = await this.#send(server, 'UpdateItem', conditionalUpdate(key, found, id));
    if (answer.status === 400) this.#noteRead(start, key, answer.body.Item);
    this.#noteWrites(start, answer.outcome, [{ key, left: id, found }]);
    return answer;
  }

  async #batch({ server, id, keys }: Call): Promise<Answer> {
    const start = ++this.#time;
    const changes = keys.map((key, n) => ({ key, left: n === 0 ? null : id }));
    const requests = changes.map(({ key, left }) =>
      left === null ? { DeleteRequest: { Key: keyOf(key) } } : { PutRequest: { Item: itemOf(key, id) } },
    );
    const answer = await this.#send(server, 'BatchWriteItem', { RequestItems: { [this.#table]: requests } });
    const unprocessed = JSON.stringify(answer.body.UnprocessedItems ?? {});
    for (const change of changes)
      this.#noteWrites(start, unprocessed.includes(`"${change.key}"`) ? 'refused' : answer.outcome, [change]);
    return answer;
  }

  /** Moves an amount between accounts, puts a receipt and updates a key. In doubt, it is repeated with its token elsewhere. */
  async #transact({ server, id, key, dice }: Call): Promise<Answer> {
    const start = ++this.#time;
    const [from, to] = dice.some(ACCOUNTS, 2, 2) as [string, string];
    const amount = 1 + dice.below(1000);
    const found = this.#lastSeen.get(key) ?? null;
    const TableName = this.#table;
    const TransactItems = [
      { Update: { TableName, ...conditionalUpdate(key, found, id) } },
      { Update: { TableName, ...credit(from, -amount, id) } },
      { Update: { TableName, ...credit(to, amount, id) } },
      { Put: { TableName, Item: { ...itemOf(id, id), shelf: { S: 'receipts' } } } },
    ];
    const input = { TransactItems, ClientRequestToken: `${TableName}-${id}` };
    let answer = await this.#send(server, 'TransactWriteItems', input);
    let { outcome } = answer;
    if (outcome === 'done') this.#servedAt.set(server, Math.max(start, this.#servedAt.get(server) ?? 0));
    for (let tries = 1; outcome === 'unknown' && tries < TRIES_OF_A_TOKEN; tries++) {
      answer = await this.#send(dice.pick(this.#servers), 'TransactWriteItems', input);
      if (answer.outcome === 'done') outcome = 'done';
    }
    if (answer.status === 400) this.#noteRead(start, key, answer.body.CancellationReasons?.[0].Item);
    this.history.transfers.set(id, { from, to, amount });
    const changes = [{ key, found }, { key: from }, { key: to }, { key: id }];
    this.#noteWrites(
      start,
      outcome,
      changes.map((change) => ({ ...change, left: id, transaction: id })),
    );
    return answer;
  }

  async #get({ server, key }: Call): Promise<Answer> {
    const start = ++this.#time;
    const answer = await this.#send(server, 'GetItem', { Key: keyOf(key), ConsistentRead: true });
    if (answer.outcome === 'done') this.#noteRead(start, key, answer.body.Item);
    return answer;
  }

  async #audit({ server }: Call): Promise<Answer> {
    const start = ++this.#time;
    const TransactItems = ACCOUNTS.map((key) => ({ Get: { TableName: this.#table, Key: keyOf(key) } }));
    const answer = await this.#send(server, 'TransactGetItems', { TransactItems });
    if (answer.outcome !== 'done') return answer;
    const items = ACCOUNTS.map((_, n): Item | undefined => answer.body.Responses[n].Item);
    for (const [n, key] of ACCOUNTS.entries()) this.#noteRead(start, key, items[n]);
    this.history.totals.push(items.reduce((total, item) => total + Number(item?.balance?.N ?? 0), 0));
    return answer;
  }

  async #send(server: Server, operation: string, input: object): Promise<Answer> {
    const namesTable = !/^(Batch|Transact)/.test(operation);
    const answer = await server.send(operation, namesTable ? { TableName: this.#table, ...input } : input);
    const { status = 200, body } = answer;
    if (status >= 500) this.#failures++;
    if (status !== 200 && !isExpected(status, JSON.stringify(body)))
      this.history.oddReplies.push(`${operation}: ${JSON.stringify(body)}`);
    return answer;
  }

  #noteWrites(start: number, outcome: Answer['outcome'], changes: readonly Change[]): void {
    const end = outcome === 'unknown' ? Infinity : ++this.#time;
    for (const change of changes) {
      this.history.writes.push({ ...change, start, end, outcome });
      if (outcome === 'done') this.#lastSeen.set(change.key, change.left);
    }
  }

  #noteRead(start: number, key: string, item: Item | undefined): void {
    this.history.reads.push({ key, start, end: ++this.#time, found: writerOf(item) });
    this.#lastSeen.set(key, writerOf(item));
  }
}

interface Call {
  readonly server: Server;
  readonly id: string;
  readonly key: string;
  readonly keys: readonly string[];
  readonly dice: Dice;
}

function isExpected(status: number, body: string): boolean {
  return (
    status === 503 || body.includes(status === 500 ? 'may or may not have been applied' : 'ConditionalCheckFailed')
  );
}

function conditionalUpdate(key: string, found: Value, id: string): object {
  const { shelf } = itemOf(key, id);
  return {
    Key: keyOf(key),
    UpdateExpression: shelf ? 'SET writer = :id, shelf = :shelf' : 'SET writer = :id REMOVE shelf',
    ConditionExpression: found === null ? 'attribute_not_exists(pk)' : 'writer = :found',
    ExpressionAttributeValues: {
      ':id': { S: id },
      ':shelf': shelf,
      ':found': found === null ? undefined : { S: found },
    },
    ReturnValuesOnConditionCheckFailure: 'ALL_OLD',
  };
}

function credit(account: string, amount: number, id: string): object {
  return {
    Key: keyOf(account),
    UpdateExpression: 'SET writer = :id ADD balance :amount',
    ExpressionAttributeValues: { ':id': { S: id }, ':amount': { N: `${amount}` } },
  };
}
