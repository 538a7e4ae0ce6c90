import type { ServiceError } from '@keyweave/core/engine/service-error';
import { invalid } from '../validation/invalid.ts';

export interface Token {
  readonly kind: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'end';
  /** Without quotes. */
  readonly text: string;
  /** A word or a symbol, in capitals. */
  readonly keyword: string | undefined;
  readonly position: number;
}

// Past any valid nesting of values, and far from the end of the stack.
const MAX_DEPTH = 150;

const KINDS = ['word', 'name', 'string', 'number', 'symbol'] as const;
const TOKEN =
  /\s+|--[^\n]*|\/\*[\s\S]*?\*\/|([A-Za-z_$][\w$]*)|("(?:[^"]|"")*")|('(?:[^']|'')*')|((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)|(<<|>>|<=|>=|<>|!=|[=<>+\-*?.,:;()[\]{}])/y;

function tokenise(source: string): Token[] {
  const tokens: Token[] = [];
  for (let position = 0; position < source.length; position = TOKEN.lastIndex) {
    TOKEN.lastIndex = position;
    const match = TOKEN.exec(source);
    if (match === null) throw syntaxError(position, 'a name, a value or a closing quote');
    const kind = KINDS.find((_, group) => match[group + 1] !== undefined);
    if (kind === undefined) continue;
    const text = kind === 'name' || kind === 'string' ? unquote(match[0]) : match[0];
    tokens.push({
      kind,
      text,
      keyword: kind === 'word' || kind === 'symbol' ? text.toUpperCase() : undefined,
      position,
    });
  }
  tokens.push({ kind: 'end', text: '', keyword: undefined, position: source.length });
  return tokens;
}

// The statements of a batch mostly have one text, and differ in their parameters.
let last = { source: '', tokens: tokenise('') };

/** A statement's tokens, read from left to right. */
export class Tokens {
  readonly #tokens: readonly Token[];
  #next = 0;
  #depth = 0;

  constructor(source: string) {
    if (last.source !== source) last = { source, tokens: tokenise(source) };
    this.#tokens = last.tokens;
  }

  peek(ahead = 0): Token {
    return this.#tokens[Math.min(this.#next + ahead, this.#tokens.length - 1)] as Token;
  }

  take(): Token {
    const token = this.peek();
    this.#next++;
    return token;
  }

  /** Whether a symbol, or a keyword given in capitals, comes next. */
  sees(expected: string, ahead = 0): boolean {
    return this.peek(ahead).keyword === expected;
  }

  /** Takes these symbols or keywords if they all come next. */
  accept(...expected: string[]): boolean {
    for (let ahead = 0; ahead < expected.length; ahead++)
      if (!this.sees(expected[ahead] as string, ahead)) return false;
    this.#next += expected.length;
    return true;
  }

  expect(...expected: string[]): void {
    if (!this.accept(...expected)) this.fail(expected.join(' '));
  }

  /** One or more elements, with a separator between them. */
  separated<Element>(separator: string, read: () => Element): Element[] {
    const elements = [read()];
    while (this.accept(separator)) elements.push(read());
    return elements;
  }

  /** Every recursion of the parser goes through here. */
  nested<Result>(read: () => Result, closing?: string): Result {
    if (++this.#depth > MAX_DEPTH) throw invalid('Nesting Levels have exceeded supported limits');
    const result = read();
    this.#depth--;
    if (closing !== undefined) this.expect(closing);
    return result;
  }

  fail(expected: string): never {
    throw syntaxError(this.peek().position, expected);
  }
}

function unquote(quoted: string): string {
  const quote = quoted.charAt(0);
  return quoted.slice(1, -1).replaceAll(quote + quote, quote);
}

// A statement holds values, so the message gives a position and quotes nothing.
function syntaxError(position: number, expected: string): ServiceError {
  return invalid(`Statement wasn't well formed, can't be processed: Expected ${expected} at character ${position + 1}`);
}
