import { RowProblem } from '../formats/row.ts';
import type { Spelling } from './spelling.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const TIME = /[T ](\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^([+-]\d{6}|\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const NAMED_MONTH = /^(?:(\d{1,2})[- ]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d{1,2})),?[- ](\d{4})$/i;
const OFFSET = /^(?:z|utc|gmt|([+-])([01]\d)(?::?([0-5]\d))?)$/i;
const MAX_LENGTH = 64;

type Day = [year: number, month: number, day: number];

function notADate(): RowProblem {
  return new RowProblem('expected a date with a four-digit year, such as 2024-05-31 or 2024-05-31T09:30:00Z');
}

function dayOf(text: string, order: Spelling['dateOrder']): Day {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return yearFirst.slice(1).map(Number) as Day;
  const named = NAMED_MONTH.exec(text);
  if (named) {
    const name = ((named[2] ?? named[3]) as string).toLowerCase();
    return [Number(named[5]), MONTHS.findIndex((month) => month.startsWith(name)) + 1, Number(named[1] ?? named[4])];
  }
  const parts = YEAR_LAST.exec(text);
  if (!parts) throw notADate();
  const [first, second, year] = parts.slice(1).map(Number) as [number, number, number];
  if (!order && first !== second && first <= 12 && second <= 12)
    throw new RowProblem('either its day or its month could come first. Pass --date-order dmy or --date-order mdy');
  return (order ? order === 'dmy' : first > 12) ? [year, second, first] : [year, first, second];
}

export function offsetMinutes(text: string): number | undefined {
  const parts = OFFSET.exec(text);
  return parts ? (parts[1] === '-' ? -1 : 1) * (Number(parts[2] ?? 0) * 60 + Number(parts[3] ?? 0)) : undefined;
}

/** Milliseconds from the day's start in UTC. */
function timeOf(parts: RegExpExecArray, { utcOffset }: Spelling): number {
  const [, hours, minutes, seconds = '0', fraction = '', half, zone = utcOffset] = parts;
  if (zone === undefined)
    throw new RowProblem('its time names no zone. Pass --utc-offset Z, or another such as +01:00');
  if (/[1-9]/.test(fraction.slice(3))) throw new RowProblem('a date holds milliseconds, and this one is finer');
  const offset = offsetMinutes(zone);
  if (offset === undefined || Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59)
    throw notADate();
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  const minute = hour * 60 + Number(minutes) - offset;
  return (minute * 60 + Number(seconds)) * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'));
}

/** Unlike `new Date`, it never guesses, and never asks the machine's time zone. A day alone is its midnight in UTC. */
export function readDate(written: string, spelling: Spelling): Date {
  const text = written.trim();
  if (text.length > MAX_LENGTH) throw notADate();
  const time = TIME.exec(text);
  const [year, month, day] = dayOf(text.slice(0, time?.index).replace(/,$/, ''), spelling.dateOrder);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) throw new RowProblem('there is no such day');
  return time ? new Date(date.getTime() + timeOf(time, spelling)) : date;
}
