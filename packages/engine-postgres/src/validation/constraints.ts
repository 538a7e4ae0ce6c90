import { invalid, malformed } from './invalid.ts';

const NAME_PATTERN = /^[a-zA-Z0-9_.-]+$/;
const TABLE_ARN = /^arn:[\w-]+:dynamodb:[\w-]*:\d*:table\/([^/]+)$/;
const MAX_SHOWN_CHARACTERS = 1024;
const MAX_VIOLATIONS = 20;

type Shape = 'string' | 'integer' | 'boolean' | 'list' | 'map';

const HAS_SHAPE: Record<Shape, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  list: Array.isArray,
  map: (value) => typeof value === 'object' && !Array.isArray(value),
};

/**
 * The checks that DynamoDB makes on a request's members before anything else, and reports together.
 * `path` names a member as DynamoDB's messages do. A `null` member is an absent one.
 */
export class Constraints {
  readonly #violations: string[] = [];

  /** Whether the member is present. One of another JSON type is refused at once. */
  optional<Value>(value: Value, path: string, shape: Shape): value is NonNullable<Value> {
    if (value == null) return false;
    if (HAS_SHAPE[shape](value)) return true;
    throw malformed(`Expected ${shape === 'integer' ? 'an' : 'a'} ${shape} at '${path}'`);
  }

  required<Value>(value: Value, path: string, shape: Shape): value is NonNullable<Value> {
    if (value == null) this.violate('Value null', path, 'not be null');
    return this.optional(value, path, shape);
  }

  oneOf(value: string | undefined, path: string, allowed: readonly string[]): void {
    if (this.optional(value, path, 'string') && !allowed.includes(value)) {
      this.violate(shown(value), path, `satisfy enum value set: [${allowed.join(', ')}]`);
    }
  }

  between(value: number | undefined, path: string, least: number, most = Number.MAX_SAFE_INTEGER): void {
    if (!this.optional(value, path, 'integer')) return;
    if (value < least) this.violate(shown(`${value}`), path, `have value greater than or equal to ${least}`);
    if (value > most) this.violate(shown(`${value}`), path, `have value less than or equal to ${most}`);
  }

  /** `text` is how a message shows the value. */
  length(text: string, length: number, path: string, least: number, most: number): void {
    if (length < least) this.violate(shown(text), path, `have length greater than or equal to ${least}`);
    if (length > most) this.violate(shown(text), path, `have length less than or equal to ${most}`);
  }

  /** The name of a table or an index. */
  name(value: string | undefined, path: string): void {
    if (!this.optional(value, path, 'string')) return;
    if (value !== '' && !NAME_PATTERN.test(value)) {
      this.violate(shown(value), path, 'satisfy regular expression pattern: [a-zA-Z0-9_.-]+');
    }
    this.length(value, value.length, path, value === '' ? 1 : 3, 255);
  }

  violate(subject: string, path: string, rule: string): void {
    this.#violations.push(`${subject} at '${path}' failed to satisfy constraint: Member must ${rule}`);
    if (this.#violations.length === MAX_VIOLATIONS) this.finish();
  }

  finish(): void {
    const count = this.#violations.length;
    if (count === 0) return;
    throw invalid(`${count} validation error${count === 1 ? '' : 's'} detected: ${this.#violations.join('; ')}`);
  }
}

function shown(value: string): string {
  return `Value '${value.slice(0, MAX_SHOWN_CHARACTERS)}'`;
}

/** The table that a name or an ARN means. DynamoDB reports a bad one alone, before any other fault. */
export function tableNameOf(nameOrArn: string, path = 'tableName'): string {
  const check = new Constraints();
  const name = (check.required(nameOrArn, path, 'string') && TABLE_ARN.exec(nameOrArn)?.[1]) || nameOrArn;
  check.name(name, path);
  check.finish();
  return name;
}
