import { isDate, isSet, isUint8Array } from 'node:util/types';

/** One of the client's operators with its operands, in a form that can be both run and written out. */
export class OperatorCall {
  constructor(
    readonly name: string,
    readonly operands: readonly unknown[],
  ) {}
}

export type Step = [method: string, ...operands: unknown[]];

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

function source(value: unknown, imports: Set<string>): string {
  const list = (values: Iterable<unknown>): string => [...values].map((each) => source(each, imports)).join(', ');
  if (value instanceof OperatorCall) {
    imports.add(value.name);
    return `${value.name}(${list(value.operands)})`;
  }
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (isDate(value)) return `new Date('${value.toISOString()}')`;
  if (isUint8Array(value)) return `Buffer.from('${Buffer.from(value).toString('base64')}', 'base64')`;
  if (isSet(value)) return `new Set([${list(value)}])`;
  if (Array.isArray(value)) return `[${list(value)}]`;
  const members = Object.entries(value).map(
    ([name, each]) => `${IDENTIFIER.test(name) ? name : quoted(name)}: ${source(each, imports)}`,
  );
  return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
}

/** The TypeScript that makes these calls on `db`. */
export function snippet(steps: readonly Step[]): string {
  const imports = new Set<string>();
  const calls = steps.map(
    ([method, ...operands]) => `.${method}(${operands.map((each) => source(each, imports)).join(', ')})`,
  );
  const head = imports.size > 0 ? `import { ${[...imports].sort().join(', ')} } from 'keyweave';\n\n` : '';
  return `${head}const { items, cursor } = await db\n  ${calls.join('\n  ')};\n`;
}
