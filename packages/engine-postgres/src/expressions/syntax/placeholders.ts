import type { AttributeValue } from '@keyweave/core/engine/attribute-value';
import { isServiceError } from '@keyweave/core/engine/service-error';
import { valueSize } from '@keyweave/core/values/size';
import { checkAttributeName, normaliseValue, objectOf, stringOf } from '../../validation/attribute-values.ts';
import { invalid } from '../../validation/invalid.ts';

const MAX_KEY_BYTES = 255;
const MAX_SUBSTITUTION_BYTES = 2 * 1024 * 1024;

interface PlaceholderKind<Content> {
  member: string;
  keyPattern: RegExp;
  whenUndefined: string;
  read(raw: unknown): Content;
  sizeOf(content: Content): number;
}

const NAMES: PlaceholderKind<string> = {
  member: 'ExpressionAttributeNames',
  keyPattern: /^#\w+$/,
  whenUndefined: 'An expression attribute name used in the document path is not defined; attribute name',
  read(raw: unknown): string {
    const name = stringOf(raw, 'An attribute name');
    checkAttributeName(name);
    return name;
  },
  sizeOf: Buffer.byteLength,
};

const VALUES: PlaceholderKind<AttributeValue> = {
  member: 'ExpressionAttributeValues',
  keyPattern: /^:\w+$/,
  whenUndefined: 'An expression attribute value used in expression is not defined; attribute value',
  read: normaliseValue,
  sizeOf: valueSize,
};

/** A request's names or values, which remember whether an expression has used them. */
class Substitutions<Content> {
  readonly bytes: number = 0;
  readonly #kind: PlaceholderKind<Content>;
  readonly #entries = new Map<string, { content: Content; used: boolean }>();

  constructor(kind: PlaceholderKind<Content>, raw: unknown) {
    this.#kind = kind;
    if (raw === undefined || raw === null) return;
    const given = objectOf(raw, kind.member);
    for (const key of Object.keys(given)) {
      const content = this.#read(key, given[key]);
      this.#entries.set(key, { content, used: false });
      this.bytes += key.length + kind.sizeOf(content);
      checkSubstitutionBytes(this.bytes);
    }
    if (this.#entries.size === 0) throw invalid(`${kind.member} must not be empty`);
  }

  use(key: string): Content {
    const entry = this.#entries.get(key);
    if (entry === undefined) throw invalid(`${this.#kind.whenUndefined}: ${key}`);
    entry.used = true;
    return entry.content;
  }

  checkAllUsed(): void {
    const unused: string[] = [];
    for (const [key, { used }] of this.#entries) if (!used) unused.push(key);
    if (unused.length > 0) {
      throw invalid(`Value provided in ${this.#kind.member} unused in expressions: keys: {${unused.join(', ')}}`);
    }
  }

  #read(key: string, raw: unknown): Content {
    const { member, keyPattern } = this.#kind;
    if (key.length > MAX_KEY_BYTES) {
      throw invalid(`${member} contains invalid key: The key is too long; size of key: ${key.length}`);
    }
    if (!keyPattern.test(key)) throw invalid(`${member} contains invalid key: Syntax error; key: "${key}"`);
    try {
      return this.#kind.read(raw);
    } catch (error) {
      if (!isServiceError(error, 'ValidationException')) throw error;
      throw invalid(`${member} contains invalid value: ${error.message} for key ${key}`);
    }
  }
}

export interface Placeholders {
  names: Substitutions<string>;
  values: Substitutions<AttributeValue>;
}

export function readPlaceholders(rawNames: unknown, rawValues: unknown): Placeholders {
  const names = new Substitutions(NAMES, rawNames);
  const values = new Substitutions(VALUES, rawValues);
  checkSubstitutionBytes(names.bytes + values.bytes);
  return { names, values };
}

function checkSubstitutionBytes(bytes: number): void {
  if (bytes > MAX_SUBSTITUTION_BYTES) {
    throw invalid('The combined size of ExpressionAttributeNames and ExpressionAttributeValues exceeds 2 MB');
  }
}
