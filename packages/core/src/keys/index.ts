export { keyBoolean, keyBytes, keyDate, partitionNumber, partitionText, sortNumber, sortText } from './encodings.ts';
export { rawKey } from './raw.ts';
export { isReserved } from './reserved.ts';
