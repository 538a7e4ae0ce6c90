import { isIdentifier } from '../emit/source-text.ts';
import { checkKnownOptions, gather, refuse, within } from '../problem.ts';
import { scalarKind } from '../schema/value-type.ts';
import { type EntityIr, fieldsOf, templatesOf } from './ir.ts';
import { fieldNamed } from './read-template.ts';

export function checkRelations(entities: readonly EntityIr[]): void {
  gather(entities, ({ site, options, fields }) => {
    for (const [name, relation] of Object.entries(options.relations ?? {})) {
      const at = within(site, 'relations', name);
      checkKnownOptions(at, relation, ['entity', 'key']);
      if (!isIdentifier(name) || name in Object.prototype || fields.some((field) => field.name === name))
        refuse(at, `a relation cannot be named ${name}`, 'Choose a plain name that no field has.');
      const target =
        entities.find((entity) => entity.name === relation.entity) ??
        refuse(at, `there is no entity ${JSON.stringify(relation.entity)}`, 'Give its name as text.');
      const needed = fieldsOf(templatesOf(target.key));
      const remedy = `Map each of ${needed.map((field) => field.name).join(', ')} to a field of this entity, of the same type.`;
      if (Object.keys(relation.key ?? {}).length !== needed.length)
        refuse(at, `this is not the key of ${target.name}`, remedy);
      for (const theirs of needed) {
        const ours = fieldNamed(fields, relation.key[theirs.name], at);
        if (scalarKind(ours.type) !== scalarKind(theirs.type))
          refuse(at, `${ours.name} cannot hold ${target.name}.${theirs.name}`, remedy);
      }
    }
  });
}
