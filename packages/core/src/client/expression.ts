import type { AttributeValue } from '../engine/attribute-value.ts';
import type { Placeholders } from '../engine/item-operations.ts';

export type Step = string | number;

// Tokens are reused because V8 must look a newly built string up before it can be a property name.
const NAME_TOKENS: string[] = [];
const VALUE_TOKENS: string[] = [];

/** Hands out one request's placeholders. Names and values only ever reach an expression through them. */
export class Expression {
  #names: Record<string, string> | undefined;
  #values: Record<string, AttributeValue> | undefined;
  #nameCount = 0;
  #valueCount = 0;

  name(attribute: string): string {
    const position = this.#nameCount++;
    NAME_TOKENS[position] ??= `#${position}`;
    const token = NAME_TOKENS[position];
    this.#names ??= {};
    this.#names[token] = attribute;
    return token;
  }

  value(value: AttributeValue): string {
    const position = this.#valueCount++;
    VALUE_TOKENS[position] ??= `:${position}`;
    const token = VALUE_TOKENS[position];
    this.#values ??= {};
    this.#values[token] = value;
    return token;
  }

  path(steps: readonly Step[]): string {
    let text = this.name(steps[0] as string);
    for (let depth = 1; depth < steps.length; depth++) {
      const step = steps[depth] as Step;
      text += typeof step === 'number' ? `[${step}]` : `.${this.name(step)}`;
    }
    return text;
  }

  /** That the attribute has this value, or is missing if there is none. */
  equals(attribute: string, value: AttributeValue | undefined): string {
    const name = this.name(attribute);
    return value === undefined ? `attribute_not_exists(${name})` : `${name} = ${this.value(value)}`;
  }

  attachTo<Request extends Placeholders>(request: Request): Request {
    if (this.#names) request.ExpressionAttributeNames = this.#names;
    if (this.#values) request.ExpressionAttributeValues = this.#values;
    return request;
  }
}

/** DynamoDB refuses doubled parentheses, so only a join of several terms gets them. */
export function joined(operator: 'AND' | 'OR', terms: readonly string[]): string {
  return terms.length === 1 ? (terms[0] as string) : `(${terms.join(` ${operator} `)})`;
}
