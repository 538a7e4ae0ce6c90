import type { ServiceError } from '@keyweave/core/engine/service-error';
import { invalid } from '../../validation/invalid.ts';

const MAX_EXPRESSION_BYTES = 4096;
// The parsers recurse at each bracket. An expression within the limit of 300 operators never comes near this.
const MAX_BRACKET_DEPTH = 610;

const TOKEN = /(?<word>[A-Za-z]\w*)|(?<name>#\w+)|(?<value>:\w+)|(?<digits>\d+)|<[>=]|>=|[^ \t\r\n]/gu;
const NAMED_KINDS = ['word', 'name', 'value', 'digits'] as const;

export interface Token {
  kind: (typeof NAMED_KINDS)[number] | 'symbol' | 'end';
  /** Upper case for a keyword, otherwise as written. */
  text: string;
  start: number;
  end: number;
  /** For `(`, the position of its `)` among the tokens. */
  closer?: number;
}

/** A cursor over an expression's tokens. The grammar's keywords count as symbols, so they can never be names. */
export class Tokens {
  readonly #source: string;
  readonly #tokens: Token[];
  readonly #end: Token;
  #position = 0;

  constructor(source: string, keywords: readonly string[]) {
    const bytes = Buffer.byteLength(source);
    if (bytes > MAX_EXPRESSION_BYTES) {
      throw invalid(`Expression size has exceeded the maximum allowed size; expression size: ${bytes}`);
    }
    this.#source = source;
    this.#tokens = Array.from(source.matchAll(TOKEN), (match) => toToken(match, keywords));
    this.#end = { kind: 'end', text: '<EOF>', start: source.length, end: source.length };
    if (source === '') throw invalid('The expression can not be empty;');
    pairBrackets(this.#tokens);
  }

  peek(offset = 0): Token {
    return this.#tokens[this.#position + offset] ?? this.#end;
  }

  /** The token after the bracket that opens at the given offset has closed. */
  afterBracket(offset: number): Token {
    return this.peek((this.peek(offset).closer ?? this.#tokens.length) + 1 - this.#position);
  }

  take(kind: Token['kind']): string {
    const token = this.peek();
    if (token.kind !== kind) throw this.syntaxError();
    this.#position++;
    return token.text;
  }

  accept(symbol: string): boolean {
    const found = this.peek().text === symbol;
    if (found) this.#position++;
    return found;
  }

  expect(symbol: string): void {
    if (!this.accept(symbol)) throw this.syntaxError();
  }

  /** One or more elements with a separator between them. */
  separated<Element>(separator: string, parse: (tokens: Tokens) => Element): [Element, ...Element[]] {
    const elements: [Element, ...Element[]] = [parse(this)];
    while (this.accept(separator)) elements.push(parse(this));
    return elements;
  }

  bracketed<Inner>(parse: (tokens: Tokens) => Inner): Inner {
    const { closer } = this.peek();
    this.expect('(');
    if (closer !== undefined && this.peek().closer === closer - 1) {
      throw invalid('The expression has redundant parentheses;');
    }
    const inner = parse(this);
    this.expect(')');
    return inner;
  }

  syntaxError(): ServiceError {
    const token = this.peek();
    const from = this.#position > 0 ? this.peek(-1) : token;
    const shown = token.kind === 'end' ? token.text : this.#source.slice(token.start, token.end);
    return invalid(`Syntax error; token: "${shown}", near: "${this.#source.slice(from.start, this.peek(1).end)}"`);
  }
}

function toToken(match: RegExpExecArray, keywords: readonly string[]): Token {
  const [text] = match;
  const span = { start: match.index, end: match.index + text.length };
  const kind = NAMED_KINDS.find((named) => match.groups?.[named] !== undefined) ?? 'symbol';
  const keyword = text.toUpperCase();
  return keywords.includes(keyword) ? { kind: 'symbol', text: keyword, ...span } : { kind, text, ...span };
}

function pairBrackets(tokens: readonly Token[]): void {
  const open: Token[] = [];
  for (const [position, token] of tokens.entries()) {
    if (token.text === '(' && open.push(token) > MAX_BRACKET_DEPTH) {
      throw invalid(`The expression nests more than ${MAX_BRACKET_DEPTH} parentheses;`);
    }
    const opener = token.text === ')' ? open.pop() : undefined;
    if (opener !== undefined) opener.closer = position;
  }
}
