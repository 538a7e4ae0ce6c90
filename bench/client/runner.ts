// One library in a process of its own, so that the others do not shape how V8 compiles the SDK for it.
import assert from 'node:assert/strict';
import { type Calls, type Contender, orderNumber } from './contender.ts';

export type Mode = 'alone' | 'sdk';
export type CallName = keyof Calls;
export interface Trial {
  mode: Mode;
  call: CallName;
  milliseconds: number;
}

interface SdkRequest {
  headers: Record<string, string>;
  body: string | Uint8Array<ArrayBuffer>;
}

const [name, endpoint = ''] = process.argv.slice(2);
const { contender }: { contender: Contender } = await import(`./${name}.ts`);
// OneTable listens for this signal, and does not exit on it.
process.removeAllListeners('SIGTERM');

// Replies are first recorded from a real store, so each library is fed items in its own format.
const recorded = new Map<string, { bytes: Buffer; parsed: Record<string, unknown> }>();
let recording = true;

async function handle({ headers, body }: SdkRequest): Promise<{ response: object }> {
  const operation = headers['x-amz-target']?.slice('DynamoDB_20120810.'.length) ?? '';
  let statusCode = 200;
  if (recording) {
    // On a busy machine, the store could close an idle connection just as it is reused.
    const reply = await fetch(endpoint, { method: 'POST', headers: { ...headers, connection: 'close' }, body });
    const bytes = Buffer.from(await reply.arrayBuffer());
    recorded.set(operation, { bytes, parsed: JSON.parse(bytes.toString()) });
    statusCode = reply.status;
  }
  return {
    response: { statusCode, headers: { 'content-type': 'application/x-amz-json-1.0' }, body: replyTo(operation).bytes },
  };
}

function replyTo(operation: string): { bytes: Buffer; parsed: Record<string, unknown> } {
  return recorded.get(operation) ?? assert.fail(`No reply to ${operation} was recorded.`);
}

const orders = Array.from({ length: 100 }, (_, number) => orderNumber(number));
const order = orderNumber(0);
const key = { customerId: order.customerId, orderId: order.orderId };
const changes = { note: 'Ring twice', quantity: 4 };
const updated = { ...order, ...changes };

/** In the order in which they are recorded. */
const STEPS: Record<CallName, { run(calls: Calls): Promise<unknown>; expected: unknown }> = {
  put: { run: (calls) => calls.put(order), expected: order },
  get: { run: (calls) => calls.get(key), expected: order },
  query: { run: (calls) => calls.query(order.customerId), expected: orders },
  update: { run: (calls) => calls.update(key, changes), expected: updated },
};

function check(call: CallName, answer: unknown): void {
  assert.deepEqual(JSON.parse(JSON.stringify(answer)), STEPS[call].expected);
}

const sdk = await contender.throughSdk({ endpoint, requestHandler: { handle } });
const libraries: Record<Mode, Calls> = { sdk, alone: contender.alone((operation) => replyTo(operation).parsed) };
await assert.rejects(sdk.put({ ...order, status: 'lost' as 'open' }), `${name} does not validate.`);
for (const each of orders) await sdk.put(each);
for (const [call, { run }] of Object.entries(STEPS)) check(call as CallName, await run(sdk));
recording = false;

/** Microseconds of CPU for one call, on all threads, so garbage collection counts. */
async function measure({ mode, call, milliseconds }: Trial): Promise<number> {
  const { run } = STEPS[call];
  const calls = libraries[mode];
  const end = performance.now() + milliseconds;
  const before = process.cpuUsage();
  let answer: unknown;
  let count = 0;
  do {
    // The clock is read less and less often, as that costs a good part of the fastest calls.
    for (const last = count + 1 + (count >> 4); count < last; count++) answer = await run(calls);
  } while (performance.now() < end);
  const { user, system } = process.cpuUsage(before);
  check(call, answer);
  return (user + system) / count;
}

// V8 needs thousands of calls to finish compiling the SDK. A count, unlike a time, gives a slower library as many.
// Only Dynamoose reaches the limit on time, without which it would take a minute.
for (const calls of Object.values(libraries)) {
  const before = process.cpuUsage();
  for (let count = 0; count < 4_000 && process.cpuUsage(before).user < 6e6; count++) {
    for (const [call, { run }] of Object.entries(STEPS)) if (call !== 'query' || count % 20 === 0) await run(calls);
  }
}

process.on('message', async (message: Trial) => process.send?.(await measure(message)));
process.send?.('ready');
