export type { Codec, Members } from './codec.ts';
export { list, nullable, object, type Shape, set } from './containers.ts';
export { epochSeconds } from './date-text.ts';
export { bigint, boolean, buffer, bytes, date, number, oneOf, text } from './scalars.ts';
