import type { AttributeValue } from '@keyweave/core/engine/attribute-value';

// What every syntax is translated to. `Value` is a placeholder's name until a request's values are bound.

/** An attribute name, then map keys and list positions. */
export type Path = readonly [string, ...(string | number)[]];

export type PathOperand = { kind: 'path'; path: Path };
export type ValueOperand<Value = AttributeValue> = { kind: 'value'; value: Value };

export type Operand<Value = AttributeValue> =
  PathOperand | ValueOperand<Value> | { kind: 'size'; operand: Operand<Value> };

export type Comparator = '=' | '<>' | '<' | '<=' | '>' | '>=';

export type Condition<Value = AttributeValue> =
  | { kind: Comparator | 'begins_with' | 'contains' | 'attribute_type'; left: Operand<Value>; right: Operand<Value> }
  | { kind: 'BETWEEN'; operand: Operand<Value>; lower: Operand<Value>; upper: Operand<Value> }
  | { kind: 'IN'; operand: Operand<Value>; candidates: readonly Operand<Value>[] }
  | { kind: 'attribute_exists' | 'attribute_not_exists'; path: Path }
  | { kind: 'AND' | 'OR'; conditions: readonly Condition<Value>[] }
  | { kind: 'NOT'; condition: Condition<Value> };

/** What `SET` assigns. */
export type Term<Value = AttributeValue> =
  | PathOperand
  | ValueOperand<Value>
  | { kind: 'if_not_exists'; path: Path; fallback: Term<Value> }
  | { kind: '+' | '-' | 'list_append'; left: Term<Value>; right: Term<Value> };

export type UpdateAction<Value = AttributeValue> =
  | { kind: 'SET'; path: Path; term: Term<Value> }
  | { kind: 'REMOVE'; path: Path }
  | { kind: 'ADD' | 'DELETE'; path: Path; value: Value };

export type Update<Value = AttributeValue> = readonly UpdateAction<Value>[];

export type KeyOperator = '=' | '<' | '<=' | '>' | '>=' | 'begins_with';

/** One test of a key condition, with the attribute on the left. Only the table knows whether it is a key. */
export type KeyTest =
  | { attribute: string; operator: KeyOperator; value: AttributeValue }
  | { attribute: string; operator: 'BETWEEN'; value: AttributeValue; upper: AttributeValue };

/** A request's expressions, checked and with their placeholders filled in. */
export interface Expressions {
  condition: Condition | undefined;
  filter: Condition | undefined;
  update: Update | undefined;
  projection: readonly Path[] | undefined;
  /** At most one test for each attribute. */
  keyCondition: readonly KeyTest[] | undefined;
}
