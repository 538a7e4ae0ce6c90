import type { AttributeValue, ScalarType } from '../engine/attribute-value.ts';

/** Keyweave's own items (the layout record, unique markers) have partition keys that start with this. */
export const RESERVED_PREFIX = '$keyweave';

const RESERVED_NUMBER = `-${'9'.repeat(38)}`;
const RESERVED_BYTES = Buffer.from(RESERVED_PREFIX).toString('base64');

export function reservedKey(type: ScalarType): AttributeValue {
  return { [type]: { S: RESERVED_PREFIX, N: RESERVED_NUMBER, B: RESERVED_BYTES }[type] };
}

export function isReserved({ S, N, B }: AttributeValue): boolean {
  return S === undefined ? N === RESERVED_NUMBER || B === RESERVED_BYTES : S.startsWith(RESERVED_PREFIX);
}
