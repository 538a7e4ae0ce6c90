// Every piece of a user's text passes through here on its way into generated code.

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const PLAIN_TEXT = /^[\w#{}. -]*$/;

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name);
}

function escaped(text: string): string {
  if (PLAIN_TEXT.test(text)) return text;
  return JSON.stringify(text)
    .slice(1, -1)
    .replaceAll('\\"', '"')
    .replace(/[\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);
}

export function literal(value: unknown): string {
  if (typeof value === 'string') return `'${escaped(value).replaceAll("'", "\\'")}'`;
  return typeof value === 'bigint' ? `BigInt('${value}')` : String(value);
}

/** Text for the inside of a template literal. */
export function templateText(text: string): string {
  return escaped(text).replace(/`|\$(?=\{)/g, '\\$&');
}

export function propertyName(name: string): string {
  return isIdentifier(name) ? name : literal(name);
}

export function access(object: string, name: string): string {
  return isIdentifier(name) ? `${object}.${name}` : `${object}[${literal(name)}]`;
}

export function list(elements: readonly string[]): string {
  return `[${elements.join(', ')}]`;
}

export function documented(doc: string | undefined, declaration: string): string {
  if (!doc) return declaration;
  const lines = doc.replaceAll('*/', '*\\/').split(/\r\n|[\r\n\u2028\u2029]/);
  return `${lines.length === 1 ? `/** ${lines[0]} */` : ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'].join('\n')}\n${declaration}`;
}

/** `head { … }`, with the lines indented. */
export function block(head: string, lines: readonly string[], [open, close] = '{}' as Iterable<string>): string {
  const start = head ? `${head} ${open}` : `${open}`;
  return lines.length === 0 ? start + close : `${start}\n  ${lines.join('\n').replaceAll('\n', '\n  ')}\n${close}`;
}

/** Plain data as an expression, on one line where it fits. */
export function dataText(value: unknown): string {
  if (typeof value !== 'object' || value === null) return literal(value);
  const isList = Array.isArray(value);
  const parts = isList
    ? value.map(dataText)
    : Object.entries(value).flatMap(([name, member]) =>
        member === undefined ? [] : `${propertyName(name)}: ${dataText(member)}`,
      );
  const line = isList ? list(parts) : parts.length === 0 ? '{}' : `{ ${parts.join(', ')} }`;
  return line.length <= 100 && !line.includes('\n')
    ? line
    : block(
        '',
        parts.map((part) => `${part},`),
        isList ? '[]' : '{}',
      );
}
