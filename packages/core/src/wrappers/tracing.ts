import type { Engine } from '../engine/engine.ts';
import type { ConsumedCapacity, PageInput, PageOutput } from '../engine/item-operations.ts';
import { KeyweaveError } from '../errors.ts';
import { withHook } from './hook.ts';

type Attributes = Record<string, string | number | boolean | string[] | undefined>;

interface Span {
  setAttributes(attributes: Attributes): unknown;
  setStatus(status: { code: number }): unknown;
  end(): void;
}

/** The part of OpenTelemetry's `Tracer` that is used, so that Keyweave need not depend on it. */
export interface Tracer {
  startActiveSpan(
    name: string,
    options: { kind: number; attributes: Attributes },
    work: (span: Span) => unknown,
  ): unknown;
}

const SPAN_KIND_CLIENT = 2;
const STATUS_ERROR = 2;

function replyAttributes(reply: object): Attributes {
  const { Count, ScannedCount, ConsumedCapacity: consumed } = reply as Partial<PageOutput>;
  return {
    'aws.dynamodb.count': Count,
    'aws.dynamodb.scanned_count': ScannedCount,
    'aws.dynamodb.consumed_capacity':
      consumed && [consumed].flat().map((each: ConsumedCapacity) => JSON.stringify(each)),
  };
}

/**
 * Records an OpenTelemetry span for each request. Spans hold no keys, values, expressions or error messages.
 *
 * @example
 * const db = createDb(withTracing(aws(), trace.getTracer('shop')));
 */
export function withTracing(engine: Engine, tracer: Tracer): Engine {
  if (typeof tracer?.startActiveSpan !== 'function')
    throw new KeyweaveError('InvalidConfig', "withTracing needs a tracer, such as trace.getTracer('app')");
  return withHook(engine, ({ operation, input, tables }, send) => {
    const { IndexName, ConsistentRead, Limit } = input as PageInput;
    const table = tables.length === 1 ? tables[0] : undefined;
    const attributes = {
      'db.system.name': 'aws.dynamodb',
      'db.operation.name': operation,
      'db.collection.name': table,
      'aws.dynamodb.table_names': tables,
      'aws.dynamodb.index_name': IndexName,
      'aws.dynamodb.consistent_read': ConsistentRead,
      'aws.dynamodb.limit': Limit,
    };
    const name = table === undefined ? operation : `${operation} ${table}`;
    return tracer.startActiveSpan(name, { kind: SPAN_KIND_CLIENT, attributes }, async (span) => {
      try {
        span.setAttributes(replyAttributes(await send()));
      } catch (error) {
        // DynamoDB's messages can quote the request's values.
        span.setAttributes({ 'error.type': error instanceof KeyweaveError ? error.code : (error as Error)?.name });
        span.setStatus({ code: STATUS_ERROR });
      } finally {
        span.end();
      }
    });
  });
}
