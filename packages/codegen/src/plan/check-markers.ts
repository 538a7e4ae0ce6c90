import type { EntityIr } from '../model/ir.ts';
import { refuse, within } from '../problem.ts';
import { type Field, typesIn } from '../schema/value-type.ts';

function canHold({ type }: Field, text: string): boolean {
  if (['list', 'set', 'map', 'object', 'tuple'].includes(type.kind)) return false;
  return typesIn(type).some((part) =>
    part.kind === 'enum' ? part.values.includes(text) : part.kind === 'text' || part.kind === 'dynamic',
  );
}

/** Reads trust a marker, so no item of another entity may be able to carry all of it. */
export function checkMarkersApart(entities: readonly EntityIr[]): void {
  for (const entity of entities) {
    const wanted = Object.entries(entity.marker);
    for (const other of wanted.length === 0 ? [] : entities.filter((each) => each !== entity)) {
      const rest = wanted.filter(([attribute, text]) => other.marker[attribute] !== text);
      if (rest.length === 0) {
        refuse(
          within(entity.site, 'marker'),
          `${entity.name} and ${other.name} have the same marker`,
          'Give each its own value.',
        );
      }
      const fields = rest.map(([attribute, text]) =>
        other.fields.find((field) => field.attribute === attribute && canHold(field, text)),
      );
      if (fields[0] && !fields.includes(undefined)) {
        refuse(
          within(other.site, 'schema', fields[0].name),
          `${fields[0].name} is stored where ${entity.name} has its marker, so an item could pass for one`,
          'Make it an enum without that value, or give it another attribute with `storedAs`.',
        );
      }
    }
  }
}
