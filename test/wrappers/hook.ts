import { context, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { withHook, withTracing } from 'keyweave';
import { behind, keyOf } from './support.ts';

const hooked = (hook) => behind((engine) => withHook(engine, hook));
const key = keyOf(1);

export function hookCases() {
  afterEach(() => jest.restoreAllMocks());

  test('a hook sees each request with its tables, and its outcome', async () => {
    const seen = [];
    const { db } = await hooked(async ({ operation, tables }, send) => {
      const outcome = await send().catch((error) => error);
      seen.push(`${operation} ${tables} ${outcome.name ?? 'ok'}`);
    });
    await db.Note.create(key);
    await expect(db.Note.create(key)).rejects.toMatchObject({ code: 'AlreadyExists' });
    await db.Note.getMany([key]);
    await db.transact((tx) => [tx.Note.delete(key), tx.Note.delete(keyOf(2))]);
    expect(seen).toEqual([
      'PutItem notes ok',
      'PutItem notes ConditionalCheckFailedException',
      'BatchGetItem notes ok',
      'TransactWriteItems notes ok',
    ]);
  });

  test.each([
    ['throws first', () => Promise.reject(new Error('read-only mode')), 'read-only mode'],
    ['never sends', () => {}, 'without sending PutItem'],
  ])('a hook that %s refuses the request', async (_, hook, message) => {
    const { db, sent } = await hooked(hook);
    await expect(db.Note.put(key)).rejects.toThrow(message);
    expect(sent).toEqual([]);
  });

  test('a hook cannot repeat a write, or make a stored one look failed', async () => {
    const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const { db, count } = await hooked(async (_, send) => {
      await send().then(send);
      throw new Error('the logger broke');
    });
    expect([await db.Note.create(key), count('PutItem')]).toEqual([{ ...key, text: '' }, 1]);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('the logger broke'));
  });

  test("spans are children of the caller's, and hold no values", async () => {
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    const exporter = new InMemorySpanExporter();
    const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer('test');
    const { db } = await behind((engine) => withTracing(engine, tracer));
    const note = { folder: 'private', id: 1, text: 'private' };
    const parent = await tracer.startActiveSpan('handler', async (span) => {
      await db.Note.create(note);
      await expect(db.Note.create(note)).rejects.toMatchObject({ code: 'AlreadyExists' });
      await db.measure((db) => db.Note.query({ folder: 'private' }).all());
      return span.spanContext().spanId;
    });
    context.disable();
    const spans = exporter.getFinishedSpans();
    const shared = { kind: SpanKind.CLIENT, parentSpanContext: { spanId: parent } };
    expect(spans).toMatchObject([
      { ...shared, name: 'PutItem notes', status: { code: SpanStatusCode.UNSET } },
      {
        ...shared,
        status: { code: SpanStatusCode.ERROR },
        attributes: { 'error.type': 'ConditionalCheckFailedException' },
      },
      {
        ...shared,
        name: 'Query notes',
        attributes: { 'aws.dynamodb.count': 1, 'aws.dynamodb.consumed_capacity': [expect.stringContaining('0.5')] },
      },
    ]);
    expect(JSON.stringify(spans.map((span) => [span.attributes, span.status, span.events]))).not.toContain('private');
  });
}
