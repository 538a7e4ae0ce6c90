import { block } from '../emit/source-text.ts';

/** HCL that is written as it is, where any other text is quoted. */
export class Expression {
  constructor(readonly text: string) {}
}

export type Value = string | number | boolean | Expression | readonly string[] | Map<string, string> | undefined;

export function quoted(text: string): string {
  // HCL has no \b or \f, and would start a template at ${ or %{.
  const escaped = JSON.stringify(text).replace(
    /\\./g,
    (pair) => ({ '\\b': '\\u0008', '\\f': '\\u000c' })[pair] ?? pair,
  );
  return escaped.replace(/[$%](?=\{)/g, (sign) => sign + sign);
}

function valueText(value: NonNullable<Value>): string {
  if (value instanceof Expression) return value.text;
  if (value instanceof Map) return `{ ${[...value].map((entry) => entry.map(quoted).join(' = ')).join(', ')} }`;
  if (typeof value === 'object') return `[${value.map(quoted).join(', ')}]`;
  return typeof value === 'string' ? quoted(value) : String(value);
}

/** A block, laid out as `terraform fmt` would. What is absent is left out. */
export function hclBlock(
  head: string,
  attributes: Readonly<Record<string, Value>>,
  blocks: readonly (string | false | undefined)[] = [],
): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const width = Math.max(...given.map(([name]) => name.length));
  const lines = given.map(([name, value]) => `${name.padEnd(width)} = ${valueText(value as NonNullable<Value>)}`);
  return block(head, [[lines.join('\n'), ...blocks].filter(Boolean).join('\n\n')]);
}
