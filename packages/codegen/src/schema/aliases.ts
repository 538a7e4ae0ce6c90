import { refuse, type Site } from '../problem.ts';
import type { Field, ValueType } from './value-type.ts';

/** Gives a nested field, such as `['address', 'city']`, another attribute. The path passes straight through lists. */
export function withAlias(fields: readonly Field[], path: readonly string[], attribute: string, site: Site): Field[] {
  const [name, ...rest] = path;
  const field =
    fields.find((each) => each.name === name) ??
    refuse(site, `there is no field "${name}"`, `Use one of: ${fields.map((each) => each.name).join(', ')}.`);
  const inside = (type: ValueType): ValueType => {
    if (type.kind === 'list') return { ...type, element: inside(type.element) };
    if (type.kind === 'object' && !type.rest) return { ...type, fields: withAlias(type.fields, rest, attribute, site) };
    return refuse(site, `the fields of ${name} cannot be renamed`, 'Name a field of a z.object, or of a list of them.');
  };
  const isFree = typeof attribute === 'string' && attribute !== '' && attribute !== '__proto__';
  if (rest.length === 0 && (!isFree || fields.some((other) => other !== field && other.attribute === attribute)))
    refuse(site, `${name} cannot be stored as "${attribute}"`, 'Choose a name that no field beside it has.');
  const changed = rest.length === 0 ? { ...field, attribute } : { ...field, type: inside(field.type) };
  return fields.map((each) => (each === field ? changed : each));
}
