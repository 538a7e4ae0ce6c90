export { type Codec, members } from './codec.ts';
export { list, nullable, object, type Shape, set } from './containers.ts';
export { epochSeconds } from './date-text.ts';
export { dynamic, type Json } from './dynamic.ts';
export { bigint, boolean, buffer, bytes, date, nothing, number, oneOf, text } from './scalars.ts';
export { converted, decimal, epochDate } from './stored-forms.ts';
export { lazy, map, record, tuple } from './structures.ts';
export { union } from './union.ts';
