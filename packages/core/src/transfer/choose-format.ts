import { invalidInput } from '../errors.ts';
import { FORMATS, type Format, formatOf } from './formats/index.ts';

export function chooseFormat(file: unknown, given: Format | undefined): Format {
  const format = given ?? (typeof file === 'string' ? formatOf(file) : undefined);
  if (format && FORMATS.includes(format)) return format;
  throw invalidInput(`Name the file's format with --format: ${FORMATS.join(', ')}`);
}
