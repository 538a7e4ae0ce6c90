/** A value in DynamoDB's wire JSON. Exactly one member is present. Numbers are decimal text and binary is base64. */
export interface AttributeValue {
  S?: string;
  N?: string;
  B?: string;
  BOOL?: boolean;
  NULL?: boolean;
  L?: AttributeValue[];
  M?: Item;
  SS?: string[];
  NS?: string[];
  BS?: string[];
}

/** Attribute names are users' data: read and write them with `getOwn` and `setOwn`. */
export type Item = Record<string, AttributeValue>;

export type ScalarType = 'S' | 'N' | 'B';

/** Reads a member whose name may be `constructor` or `__proto__`. */
export function getOwn<Value>(record: Readonly<Record<string, Value>>, name: string): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Writes a member whose name may be `__proto__`. */
export function setOwn<Value>(record: Record<string, Value>, name: string, value: Value): void {
  if (name === '__proto__') {
    Object.defineProperty(record, name, { value, enumerable: true, writable: true, configurable: true });
  } else {
    record[name] = value;
  }
}
