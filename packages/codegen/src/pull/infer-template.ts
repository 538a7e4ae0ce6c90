import type { Item } from '@keyweave/core/engine/attribute-value';
import { type FieldDraft, lastWord, type TemplateDraft } from './draft.ts';
import { isTypeAttribute, type KeyLabels } from './key-labels.ts';

export type LetterCase = 'lower' | 'upper' | undefined;

export interface TemplateSearch {
  /** They all have the attribute. */
  readonly items: readonly Item[];
  readonly labels: KeyLabels;
  /** The fields that the key may be made from. */
  readonly known: readonly FieldDraft[];
  readonly letterCase: LetterCase;
  /** Keeps a label constant even where a field starts with it, which keeps entities' keys apart. */
  readonly isPrimary: boolean;
  /** Makes a field that is stored only in this key, from its text in each item. */
  newField(label: string, texts: readonly string[]): FieldDraft;
}

export interface FoundTemplate extends TemplateDraft {
  readonly pad: Readonly<Record<string, number>>;
  readonly width: Readonly<Record<string, number>>;
}

interface Match {
  readonly field: FieldDraft;
  /** As each key spells it. */
  readonly texts: readonly string[];
  readonly pad: number | undefined;
}

const TIMESTAMP = /^\d{4}-\d\d-\d\d(T[\d:.]+Z?)?$/;
const MOST_FIELDS = 12;

export function folded(text: string, letterCase: LetterCase): string {
  return letterCase === 'lower' ? text.toLowerCase() : letterCase ? text.toUpperCase() : text;
}

function isNamedBy({ name, label: own }: FieldDraft, label: string): boolean {
  const [left, right] = [(own ?? name).toLowerCase(), label.toLowerCase()];
  return right !== '' && (own === undefined ? left.startsWith(right) : left === right);
}

/** Sample data gives `123` to every id, so equal text alone does not show that two things are one. */
function isNoAccident({ field, texts }: Match, label: string): boolean {
  const [text = ''] = texts;
  const isUnusual = text.length >= 6 && !/^\d{0,8}$/.test(text);
  if (isNamedBy(field, label)) return true;
  if (texts.some((other) => other !== text)) return true;
  return !isTypeAttribute(field.name) && (isUnusual || (label === '' && /\D/.test(text)));
}

/** Whether every key goes on with this field, and then ends or has a delimiter that no value holds. */
function matchOf(
  field: FieldDraft,
  rests: readonly string[],
  { items, letterCase }: TemplateSearch,
): Match | undefined {
  const digits = /^\d*/.exec(rests[0] as string)?.[0].length ?? 0;
  const attempt = (pad: number | undefined): Match | undefined => {
    const texts: string[] = [];
    let next: string | undefined;
    for (const [at, item] of items.entries()) {
      const { S, N } = field.values.get(item) ?? {};
      const stored = S ?? (N && `${Number(N)}`);
      if (stored === undefined || (letterCase && stored.includes('Σ'))) return undefined;
      if (pad !== undefined && (stored.length > pad || !/^\d+$/.test(stored))) return undefined;
      const text = folded(stored, letterCase).padStart(pad ?? 0, '0');
      const rest = rests[at] as string;
      const after = rest.charAt(text.length);
      next ??= after;
      if (!rest.startsWith(text) || after !== next || (after !== '' && text.includes(after))) return undefined;
      texts.push(text);
    }
    return /^[-#|:_/~. ]?$/.test(next as string) && texts.some(Boolean) ? { field, texts, pad } : undefined;
  };
  return attempt(undefined) ?? (field.keyType === 'N' && digits > 1 && digits <= 38 ? attempt(digits) : undefined);
}

/** Walks all of the keys at once, and so finds a template that writes every one of them. */
export function inferTemplate(search: TemplateSearch): FoundTemplate {
  const { items, labels, known, isPrimary } = search;
  const keys = items.map((item) => item[labels.attribute]?.S as string);
  const [literals, fields] = [[''], [] as FieldDraft[]];
  const pad: Record<string, number> = {};
  const width: Record<string, number> = {};
  let rests = keys;

  const labelAt = (at: number): string | undefined =>
    labels.of(items[at] as Item).labels.get((keys[at] as string).length - (rests[at] as string).length);
  const sharedLabel = (): string | undefined => {
    const label = labelAt(0);
    return label && rests.every((_, at) => labelAt(at) === label) ? label : undefined;
  };
  const takeText = (text: string): void => {
    literals.push(literals.pop() + text);
    rests = rests.map((rest) => rest.slice(text.length));
  };
  const takeField = (field: FieldDraft, texts: readonly string[]): void => {
    fields.push(field);
    literals.push('');
    rests = rests.map((rest, at) => rest.slice(texts[at]?.length));
    const delimiter = rests[0]?.charAt(0) ?? '';
    // A fixed width lets a date take ranges in the middle of a key.
    if (delimiter && field.keyType === 'S' && texts.every((t) => TIMESTAMP.test(t) && t.length === texts[0]?.length))
      width[field.name] = texts[0]?.length as number;
    takeText(delimiter);
  };
  const bestMatch = (label: string): Match | undefined => {
    const matches = known.flatMap((field) => (fields.includes(field) ? [] : (matchOf(field, rests, search) ?? [])));
    const rank = ({ field, texts }: Match): number => Number(isNamedBy(field, label)) * 1e4 + (texts[0]?.length ?? 0);
    return matches.filter((match) => isNoAccident(match, label)).sort((a, b) => rank(b) - rank(a))[0];
  };

  while (rests.some(Boolean)) {
    const before = literals.at(-1) as string;
    const label = /[A-Za-z]/.test(before) ? lastWord(before) : '';
    const constant = sharedLabel();
    const found = constant && isPrimary ? undefined : bestMatch(label);
    const match = constant && found?.texts.every((text) => text.length <= constant.length) ? undefined : found;
    if (match) {
      if (match.pad !== undefined) pad[match.field.name] = match.pad;
      takeField(match.field, match.texts);
    } else if (constant) {
      takeText(constant);
    } else {
      const ends = fields.length < MOST_FIELDS ? ['#', '|'] : [];
      const end = ends.find((each) => rests.every((rest) => rest.includes(each)));
      const texts = end ? rests.map((rest) => rest.slice(0, rest.indexOf(end))) : rests;
      takeField(search.newField(label, texts), texts);
    }
  }
  return { literals, fields, pad, width };
}
