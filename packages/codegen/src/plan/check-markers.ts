import type { EntityIr } from '../model/ir.ts';
import { refuse, within } from '../problem.ts';
import { type Field, typesIn } from '../schema/value-type.ts';
import { addTo } from './range-index.ts';

function canHold({ type }: Field, text: string): boolean {
  if (['list', 'set', 'map', 'object', 'tuple'].includes(type.kind)) return false;
  return typesIn(type).some((part) =>
    part.kind === 'enum' ? part.values.includes(text) : part.kind === 'text' || part.kind === 'dynamic',
  );
}

/** Reads trust a marker, so no item of another entity may be able to carry all of it. */
export function checkMarkersApart(entities: readonly EntityIr[]): void {
  const attributes = new Set(entities.flatMap(({ marker }) => Object.keys(marker)));
  const isExposed = ({ fields }: EntityIr): boolean => fields.some(({ attribute }) => attributes.has(attribute));
  const exposed = new Set(entities.filter(isExposed));
  const carriers = new Map<string, EntityIr[]>();
  for (const entity of entities)
    for (const part of Object.entries(entity.marker)) addTo(carriers, JSON.stringify(part), entity);
  for (const entity of entities) {
    const wanted = Object.entries(entity.marker);
    // Another must have the marker's first part too, in its own marker or in a field.
    const suspects = wanted[0] ? new Set([...(carriers.get(JSON.stringify(wanted[0])) ?? []), ...exposed]) : [];
    for (const other of suspects) {
      if (other === entity) continue;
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
