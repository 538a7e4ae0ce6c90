import type { AttributeValue } from '../engine/attribute-value.ts';
import { expected } from './codec.ts';

const FIRST_ISO_TIME = Date.parse('0000-01-01T00:00:00.000Z');
const LAST_ISO_TIME = Date.parse('9999-12-31T23:59:59.999Z');
const ISO_LENGTH = 24;
const TIME_LIMIT = 8.64e15;

export function timeOf(value: unknown): number {
  // Not `instanceof`: under jest, dates can come from another realm.
  const time = typeof (value as Date | undefined)?.getTime === 'function' ? (value as Date).getTime() : Number.NaN;
  return Number.isNaN(time) ? expected('a valid Date') : time;
}

/** ISO 8601 in UTC. Its six-digit years do not sort, so those become milliseconds after a sign that does. */
export function dateToText(value: unknown): string {
  const time = timeOf(value);
  if (time < FIRST_ISO_TIME) return `-${String(time + TIME_LIMIT).padStart(16, '0')}`;
  if (time > LAST_ISO_TIME) return `~${String(time).padStart(16, '0')}`;
  return (value as Date).toISOString();
}

export function textToDate(text: string | undefined): Date {
  const date = new Date(text?.length === ISO_LENGTH ? Date.parse(text) : distantTime(text));
  return Number.isNaN(date.getTime()) ? expected('an ISO date in UTC, with milliseconds') : date;
}

function distantTime(text = ''): number {
  if (!/^[-~]\d{16}$/.test(text)) return Number.NaN;
  return Number(text.slice(1)) - (text[0] === '-' ? TIME_LIMIT : 0);
}

/** What DynamoDB's TTL reads. It is rounded up, so that an item is never deleted early. */
export function epochSeconds(value: unknown): AttributeValue {
  return { N: `${Math.ceil(timeOf(value) / 1000)}` };
}
