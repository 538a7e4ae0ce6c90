export {
  keyBoolean,
  keyBytes,
  keyDate,
  partitionDecimal,
  partitionNumber,
  partitionText,
  sortedDecimal,
  sortNumber,
  sortText,
} from './encodings.ts';
export { partitionKey, sortKey } from './parts.ts';
export { rawKey } from './raw.ts';
export { isReserved } from './reserved.ts';
