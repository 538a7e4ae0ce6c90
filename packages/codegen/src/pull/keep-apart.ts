import { attributesOf, type IndexIr, type KeyTemplate, type PatternIr } from '../model/ir.ts';
import { plainTemplate, readTemplate, type TemplateContext } from '../model/read-template.ts';
import { collision } from '../plan/overlap.ts';
import type { Field } from '../schema/value-type.ts';
import { type EntityDraft, type FieldDraft, type Group, type TableFacts, templateText } from './draft.ts';
import { inferEntity } from './infer-entity.ts';

// The compiler refuses entities that could share a key. Its own proof is run on the guesses here.

function fieldOf({ name, attribute = name, keyType }: FieldDraft): Field {
  const type = { kind: keyType === 'S' ? 'text' : 'number', input: '' } as const;
  return { name, attribute, type, optional: false, inputOptional: false };
}

/** What the compiler will make of one key attribute. */
export function compiledTemplate({ fields, key, patterns, group }: EntityDraft, attribute: string): KeyTemplate {
  const owner = [key, ...patterns].find(({ templates }) => templates.has(attribute));
  const context: TemplateContext = {
    site: { kind: 'entity', name: '', path: [] },
    fields: fields.map(fieldOf),
    isSort: true,
    raw: owner?.raw,
    accepts: (name, text) => !fields.some((field) => field.name === name && field.excluded.includes(text)),
  };
  const template = owner?.templates.get(attribute);
  if (template) return readTemplate(templateText(template), context);
  const field = fields.find((each) => each.attribute === attribute);
  if (field) return plainTemplate(fieldOf(field), undefined, context);
  return { literals: [group.marker?.[attribute] as string], fields: [], type: 'S' };
}

function compiledKey(entity: EntityDraft, { partition, sort }: IndexIr): PatternIr {
  const compiled = (attribute: string): KeyTemplate => compiledTemplate(entity, attribute);
  return { partition: partition.map(compiled), sort: sort.map(compiled) } as unknown as PatternIr;
}

/** Keeps `{date}` apart from `PROFILE` by having the field refuse that text. */
function excludeConstant(entity: EntityDraft, other: EntityDraft, attribute: string): boolean {
  const [own, theirs] = [entity, other].map(({ key }) => key.templates.get(attribute));
  const [field, ...more] = own?.fields ?? [];
  if (!own || field?.keyType !== 'S' || more.length > 0 || theirs?.fields.length !== 0) return false;
  const constant = theirs.literals[0] as string;
  const text = constant.slice(own.literals[0]?.length, constant.length - (own.literals[1]?.length ?? 0));
  if (field.excluded.includes(text) || [...field.values.values()].some(({ S }) => S === text)) return false;
  field.excluded.push(text);
  return true;
}

function merged(a: Group, b: Group): Group {
  const facets = new Set([a.facet, b.facet].filter(Boolean));
  const [facet] = facets.size === 1 ? facets : [];
  return { items: [...a.items, ...b.items], facet, title: facet?.name, isAssumed: a.isAssumed, isMerged: true };
}

/**
 * Entities whose keys are provably different: groups that could collide are merged into a looser one. It gives
 * nothing where marked groups collide, as the marker then does not name entities.
 */
export function entitiesApart(groups: readonly Group[], facts: TableFacts): EntityDraft[] | undefined {
  const settled = new Map<EntityDraft, PatternIr>();
  const waiting = [...groups];
  for (let group = waiting.shift(); group; group = waiting.shift()) {
    const entity = inferEntity(group, facts);
    const key = compiledKey(entity, facts.key);
    const collides = (other: EntityDraft): boolean => collision(key, settled.get(other) as PatternIr) !== undefined;
    const canPart = (other: EntityDraft): boolean =>
      attributesOf(facts.key).some(
        (name) => (excludeConstant(entity, other, name) || excludeConstant(other, entity, name)) && !collides(other),
      );
    const rival = [...settled.keys()].find((other) => collides(other) && !canPart(other));
    if (!rival) settled.set(entity, key);
    else if (group.isAssumed && !rival.group.isAssumed) continue;
    else if (group.marker || rival.group.marker) return undefined;
    else {
      settled.delete(rival);
      waiting.unshift(merged(rival.group, group));
    }
  }
  return [...settled.keys()];
}
