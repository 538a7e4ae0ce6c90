import { invalidInput } from '../../errors.ts';

/** A symbol, so that no JSON from a request can pass for an operator. */
export const OPERATOR: unique symbol = Symbol.for('keyweave.operator');

export type OperatorName = '=' | '<>' | '<' | '<=' | '>' | '>=' | 'BETWEEN' | 'IN' | 'exists';

export interface Operator<Name extends string, Operand> {
  readonly [OPERATOR]: Name;
  readonly operands: readonly Operand[];
}

export type Logic<Operand> = Operator<'AND' | 'OR' | 'NOT', Operand>;
type Size = Operator<'size', number | Operator<OperatorName, number>>;

/** What a field can be tested with: a plain value for equality, an operator, or a combination. */
export type Test<Value, More = never> = Value | Operator<OperatorName, Value> | More | TestLogic<Value, More>;
interface TestLogic<Value, More> extends Logic<Test<Value, More>> {}

export type TextTest<Value> = Test<Value, Operator<'begins_with' | 'contains', string> | Size>;
export type ListTest<Value, Element> = Test<Value, Operator<'contains', Element> | Size>;

/** An object of tests by field, all of which must hold; or `and`, `or` or `not` of such objects. */
export type Condition<Fields> = Fields | ConditionLogic<Fields>;
interface ConditionLogic<Fields> extends Logic<Condition<Fields>>, Expecting<Condition<Fields>> {}

/** Never set. It tells `and`, `or` and `not` which conditions their place takes, so that a misspelt field is an error. */
interface Expecting<Expected> {
  readonly '~expected'?: Expected;
}
type Checked<Expected, Given, Wanted> = [Expected] extends [never] ? Given : NoInfer<Wanted>;
type Joined<Expected, Given> = Logic<NoInfer<[Expected] extends [never] ? Given : Expected>> & Expecting<Expected>;

type Ordered = string | number | bigint | Date | Uint8Array;

function operator<Name extends string, Operand>(name: Name, operands: readonly Operand[]): Operator<Name, Operand> {
  return { [OPERATOR]: name, operands };
}

export function isOperator(value: unknown): value is Operator<string, unknown> {
  return typeof value === 'object' && value !== null && OPERATOR in value;
}

/** Differs from the value. A missing field differs from every value. */
export function ne<const Value>(value: Value): Operator<'<>', Value> {
  return operator('<>', [value]);
}

/** Greater than the value. A missing or null field is neither greater nor less than anything. */
export function gt<Value extends Ordered>(value: Value): Operator<'>', Value> {
  return operator('>', [value]);
}

/** Greater than or equal to the value. */
export function gte<Value extends Ordered>(value: Value): Operator<'>=', Value> {
  return operator('>=', [value]);
}

/** Less than the value. */
export function lt<Value extends Ordered>(value: Value): Operator<'<', Value> {
  return operator('<', [value]);
}

/** Less than or equal to the value. */
export function lte<Value extends Ordered>(value: Value): Operator<'<=', Value> {
  return operator('<=', [value]);
}

/** From `low` to `high`, both included. */
export function between<Value extends Ordered>(low: Value, high: Value): Operator<'BETWEEN', Value> {
  return operator('BETWEEN', [low, high]);
}

/** Equal to any of the values. An empty list matches nothing. */
export function oneOf<const Value>(values: Iterable<Value> & object): Operator<'IN', Value> {
  if (typeof values === 'string')
    throw invalidInput('oneOf takes a list of values, and would split a text into letters');
  return operator('IN', [...values]);
}

/** Text that starts with the prefix. */
export function beginsWith(prefix: string): Operator<'begins_with', string> {
  return operator('begins_with', [prefix]);
}

/** Text that holds the substring, or a list or set that holds the element. */
export function contains<const Element>(element: Element): Operator<'contains', Element> {
  return operator('contains', [element]);
}

/** The field is present. `null` is present; `not(exists())` tests for absence. */
export function exists(): Operator<'exists', never> {
  return operator('exists', []);
}

/** Tests the length of a text, list or set, as in `size(0)` or `size(gt(3))`. */
export function size(test: number | Operator<OperatorName, number>): Size {
  return operator('size', [test]);
}

/** All of the conditions hold. It joins whole conditions, or tests of one field. */
export function and<Expected = never, const Operands extends readonly unknown[] = never[]>(
  ...operands: Checked<Expected, Operands, Expected[]>
): Joined<Expected, Operands[number]> {
  return operator('AND', operands as never[]);
}

/** At least one of the conditions holds. It joins whole conditions, or tests of one field. */
export function or<Expected = never, const Operands extends readonly unknown[] = never[]>(
  ...operands: Checked<Expected, Operands, Expected[]>
): Joined<Expected, Operands[number]> {
  return operator('OR', operands as never[]);
}

/** The condition, or the test of one field, does not hold. */
export function not<Expected = never, const Operand = never>(
  operand: Checked<Expected, Operand, Expected>,
): Joined<Expected, Operand> {
  return operator('NOT', [operand as never]);
}
