import type { KeyField, KeyTemplate } from '../model/ir.ts';
import { scalarKind, scalarType } from '../schema/value-type.ts';

// What a field can look like inside a key. The proof that entities' keys differ, and the generated tests that tell
// them apart, both rest on these.

/** One character, or any number of them, as the source of a regular expression. */
export type Step = readonly [characters: string, repeats?: true];

const ESCAPED_TEXT: readonly Step[] = [['[^#]'], ['[^#]', true]];
const FORMS: Readonly<Record<string, readonly Step[]>> = {
  partitionNumber: [['[-\\d]'], ['[-+.e\\d]', true]],
  sortNumber: [['[NOP]'], ['[.~\\d]', true]],
  partitionDecimal: [['[-\\d]'], ['[.\\d]', true]],
  sortedDecimal: [['[NOP]'], ['[.~\\d]', true]],
  keyDate: [['[-~\\d]'], ...times(16, '[-:.T\\d]'), ['[-:.Z\\d]', true]],
  keyBytes: [['[$a-f\\d]'], ['[a-f\\d]', true]],
};

function times(count: number, characters: string): Step[] {
  return Array.from({ length: count }, () => [characters]);
}

function regexText(text: string): string {
  return text.replace(/[^\w#]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** The texts that a field can be written as, if they are few and need no escaping. */
export function listedTexts({ field: { type }, encoding }: KeyField): string[] | undefined {
  if (typeof encoding !== 'string' && (encoding.case || encoding.pad)) return undefined;
  if (scalarKind(type) === 'boolean') return ['false', 'true'];
  return type.kind === 'enum' && type.values.every((value) => typeof value === 'string' && /^[%-~]+$/.test(value))
    ? (type.values as string[])
    : undefined;
}

export function stepsOf({ field, encoding }: KeyField): readonly Step[] {
  if (typeof encoding === 'string') return FORMS[encoding] ?? ESCAPED_TEXT;
  const { pad, width, delimiter } = encoding;
  const kind = scalarKind(field.type);
  if (pad !== undefined) return times(pad, '\\d');
  if (width !== undefined) return times(width, kind === 'date' ? '[-:.TZtz\\d]' : '.');
  if (scalarType(field.type) !== 'N') return [[delimiter ? `[^${regexText(delimiter)}]` : '.', true]];
  const allowed = (signs: string): string => `[${regexText(signs.replace(delimiter ?? '', ''))}]`;
  return [[allowed('-0123456789')], [allowed('-+.eE0123456789'), true]];
}

function fieldSource(field: KeyField): string {
  const texts = listedTexts(field);
  if (texts) return `(?:${texts.map(regexText).join('|')})`;
  const steps = stepsOf(field);
  if (steps.length > 2 && steps.every(([, repeats]) => !repeats)) return `${steps[0]?.[0]}{${steps.length}}`;
  return steps.map(([characters, repeats]) => characters + (repeats ? '*' : '')).join('');
}

/** The source of a regular expression, with the flags `su`, for the template's keys. It captures the field named. */
export function formSource({ literals, fields }: KeyTemplate, captured?: string): string {
  const forms = fields.map((each) => (each.field.name === captured ? `(${fieldSource(each)})` : fieldSource(each)));
  return `^${literals.map((piece, place) => regexText(piece) + (forms[place] ?? '')).join('')}$`;
}
