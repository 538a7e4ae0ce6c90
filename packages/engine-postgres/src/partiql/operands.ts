import { type AttributeValue, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import type { Operand, Path, Term } from '../expressions/tree.ts';
import { checkAttributeName, normaliseValue, typeOf } from '../validation/attribute-values.ts';
import { invalid } from '../validation/invalid.ts';
import type { Tokens } from './tokens.ts';

/** Only the words that would make a statement ambiguous. DynamoDB reserves more. */
const RESERVED = /^(?:SELECT|FROM|WHERE|ORDER|SET|REMOVE|RETURNING|AND|OR|NOT|BETWEEN|IN|IS|TRUE|FALSE|NULL|MISSING)$/i;

/** Reads the paths and values of one statement, giving each `?` the next parameter. */
export class Operands {
  readonly #tokens: Tokens;
  readonly #parameters: readonly unknown[];
  #used = 0;

  constructor(tokens: Tokens, parameters: readonly unknown[]) {
    this.#tokens = tokens;
    this.#parameters = parameters;
  }

  checkAllUsed(): void {
    if (this.#used !== this.#parameters.length) throw countMismatch();
  }

  name(): string {
    if (!this.#seesName()) this.#tokens.fail('a name');
    const { text } = this.#tokens.take();
    checkAttributeName(text);
    return text;
  }

  path(): Path {
    const tokens = this.#tokens;
    const path: [string, ...(string | number)[]] = [this.name()];
    for (;;) {
      if (tokens.accept('.')) path.push(this.name());
      else if (tokens.accept('[')) path.push(tokens.nested(() => this.#step(), ']'));
      else return path;
    }
  }

  value(): AttributeValue {
    return normaliseValue(this.#literal());
  }

  operand(): Operand {
    if (!this.#tokens.accept('SIZE', '(')) return this.#pathOrValue();
    return { kind: 'size', operand: this.#tokens.nested(() => this.operand(), ')') };
  }

  /** The right side of an assignment. */
  term(): Term {
    const left = this.#summand();
    const kind = (['+', '-'] as const).find((sign) => this.#tokens.accept(sign));
    return kind === undefined ? left : { kind, left, right: this.#summand() };
  }

  /** A function's two arguments, after its opening parenthesis. */
  pair<First, Second>(first: () => First, second: () => Second): [First, Second] {
    return this.#tokens.nested(() => {
      const left = first();
      this.#tokens.expect(',');
      return [left, second()];
    }, ')');
  }

  #summand(): Term {
    const tokens = this.#tokens;
    const term = (): Term => this.term();
    if (tokens.accept('(')) return tokens.nested(term, ')');
    if (tokens.accept('LIST_APPEND', '(')) {
      const [left, right] = this.pair(term, term);
      return { kind: 'list_append', left, right };
    }
    if (!tokens.accept('IF_NOT_EXISTS', '(')) return this.#pathOrValue();
    const [path, fallback] = this.pair(() => this.path(), term);
    return { kind: 'if_not_exists', path, fallback };
  }

  #pathOrValue(): Operand & Term {
    return this.#seesName() ? { kind: 'path', path: this.path() } : { kind: 'value', value: this.value() };
  }

  #seesName(): boolean {
    const { kind, text } = this.#tokens.peek();
    return kind === 'name' || (kind === 'word' && !RESERVED.test(text));
  }

  #step(): string | number {
    const { S, N } = this.value();
    if (N !== undefined && /^\d{1,9}$/.test(N)) return Number(N);
    return S || this.#tokens.fail('a list position or a map key');
  }

  #literal(): AttributeValue {
    const tokens = this.#tokens;
    if (tokens.peek().kind === 'string') return { S: tokens.take().text };
    if (tokens.accept('?')) return this.#parameter();
    if (tokens.accept('TRUE')) return { BOOL: true };
    if (tokens.accept('FALSE')) return { BOOL: false };
    if (tokens.accept('NULL')) return { NULL: true };
    if (tokens.accept('[')) return { L: this.#elements(']', () => this.#literal()) };
    if (tokens.accept('<<')) return setOf(this.#elements('>>', () => this.#literal()));
    if (tokens.accept('{')) return { M: mapOf(this.#elements('}', () => this.#member())) };
    const sign = ['-', '+'].find((each) => tokens.accept(each)) ?? '';
    return tokens.peek().kind === 'number' ? { N: sign + tokens.take().text } : tokens.fail('a value');
  }

  #parameter(): AttributeValue {
    if (this.#used === this.#parameters.length) throw countMismatch();
    return normaliseValue(this.#parameters[this.#used++]);
  }

  #member(): [string, AttributeValue] {
    const name = this.#literal().S ?? this.#tokens.fail('a map key in single quotes');
    this.#tokens.expect(':');
    return [name, this.#literal()];
  }

  #elements<Element>(closing: string, read: () => Element): Element[] {
    const tokens = this.#tokens;
    return tokens.accept(closing) ? [] : tokens.nested(() => tokens.separated(',', read), closing);
  }
}

function mapOf(members: [string, AttributeValue][]): Item {
  const map: Item = {};
  for (const [name, value] of members) {
    if (Object.hasOwn(map, name)) throw invalid('A map in the statement has the same key twice');
    setOwn(map, name, value);
  }
  return map;
}

function setOf(members: AttributeValue[]): AttributeValue {
  const [type, other] = new Set(members.map(typeOf));
  if (other !== undefined || (type !== 'S' && type !== 'N' && type !== 'B')) {
    throw invalid('A set must have at least one member, and all must be strings, all numbers or all binary');
  }
  return { [`${type}S`]: members.map((member) => member[type]) };
}

function countMismatch(): Error {
  return invalid("Number of parameters in request and statement don't match.");
}
