export { type AnyRecord, type Change, type ChangeOf, type ChangeType, parseRecord } from './change.ts';
export type { Tally } from './consumer.ts';
export type { DeadLetter } from './dead-letters.ts';
export type { LambdaHandler, LambdaOptions } from './lambda.ts';
export type { BatchOutcome, Handler, Handlers, TriggerOptions } from './options.ts';
export { defineTrigger, type StopOptions, type Trigger } from './trigger.ts';
