import type { RawField } from '@keyweave/core/keys/raw';
import {
  attributesOf,
  type EntityIr,
  type KeyField,
  type KeyTemplate,
  type PatternIr,
  templatesOf,
} from '../model/ir.ts';
import { type Carrier, carrierOf } from '../model/raw-keys.ts';
import { formSource, listedTexts } from '../plan/key-forms.ts';
import { refusesConstant, storedTemplates } from '../plan/overlap.ts';
import type { PlannedTable } from '../plan/plan-table.ts';
import type { CodecWriter } from '../schema/codec-text.ts';
import { scalarType } from '../schema/value-type.ts';
import { access, block, dataText, list, literal, propertyName } from './source-text.ts';

function encodingText(codecs: CodecWriter, entity: string, { field, encoding }: KeyField): string {
  if (typeof encoding === 'string') return `kw.${encoding}`;
  const hint = `${entity}_${field.name}`;
  // A bound or a prefix need not be one of an enum's values.
  const codec = field.type.kind === 'enum' ? `kw.${field.type.base}` : codecs.codec(field.type, hint);
  return codecs.constant(`${hint}_key`, `kw.rawKey(${codec}, ${dataText(encoding)})`);
}

function partText(
  codecs: CodecWriter,
  entity: string,
  attribute: string,
  template: KeyTemplate,
  isSort: boolean,
): string {
  const { literals, fields, plain, borrowed, open } = template;
  const names = fields.map(({ field }) => field.name);
  if (plain) {
    const { name, type } = (fields[0] as KeyField).field;
    return block('', [
      `attribute: ${literal(attribute)},`,
      `fields: ${dataText(names)},`,
      ...(borrowed ? ['borrowed: true,'] : []),
      `build: (value) => ${codecs.codec(type, `${entity}_${name}`)}.encode(${access('value', name)}),`,
    ]);
  }
  const unordered = fields.filter((field) => !field.ordered).map(({ field }) => field.name);
  const traits = { unordered: unordered.length > 0 ? unordered : undefined, open: open || undefined };
  const pieces = [
    literal(attribute),
    list(literals.map(literal)),
    list(names.map(literal)),
    list(fields.map((field) => encodingText(codecs, entity, field))),
    ...(isSort && (traits.unordered || traits.open) ? [dataText(traits)] : []),
  ];
  const part = `kw.${isSort ? 'sortKey' : 'partitionKey'}(${pieces.join(', ')})`;
  return borrowed ? `{ ...${part}, borrowed: true }` : part;
}

/** A `Pattern`. That of a collection is in the index of its `members`. */
export function patternText(
  codecs: CodecWriter,
  table: PlannedTable,
  pattern: PatternIr,
  members: readonly PatternIr[] = [pattern],
): string {
  const placed = members[0] as PatternIr;
  const index = table.indexOf(placed);
  const attributes = attributesOf(index);
  const isOwn = placed === pattern;
  const traits = {
    id: isOwn && index.name ? table.idOf(pattern) : undefined,
    index: index.name,
    local: index.local || undefined,
    partitionParts: pattern.partition.length,
    shards: pattern.shards,
    needs: pattern.needs.length > 0 ? pattern.needs : undefined,
    when: Object.keys(pattern.when).length > 0 ? pattern.when : undefined,
    projected: pattern.projection?.fields,
    shared: table.isShared(members) || undefined,
  };
  const parts = templatesOf(pattern).map(
    (template, position) =>
      `${partText(codecs, pattern.entity, attributes[position] as string, template, position >= pattern.partition.length)},`,
  );
  const lines = Object.entries(traits).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${dataText(value)},`,
  );
  return block('', [...lines, `${block('parts:', parts, '[]')},`]);
}

/** Tests that an item's primary key has this entity's shape, for tables whose items carry no marker. */
export function keyShapeTests(table: PlannedTable, key: PatternIr): string[] {
  const others = table.entities.filter((entity) => entity.key !== key).map((entity) => storedTemplates(entity.key));
  return storedTemplates(key).flatMap((template, position) => {
    const stored = `${access('item', attributesOf(table.key)[position] as string)}?.S`;
    const form = formSource(template);
    // Where only a field's schema keeps two entities apart, as a UUID rules out `PROFILE`, the shape cannot.
    const ruledOut = others
      .map((templates) => templates[position] as KeyTemplate)
      .filter((other) => refusesConstant(template, other) && new RegExp(form, 'su').test(other.literals[0] as string))
      .map(({ literals }) => `${stored} !== ${literal(literals[0])}`);
    const isAnything = template.plain && !listedTexts(template.fields[0] as KeyField);
    return [...(isAnything ? [] : [`/${form}/su.test(${stored} ?? '')`]), ...new Set(ruledOut)];
  });
}

/** An `EntityPlan`'s `keyOnly`, if it has one. */
export function keyOnlyText(table: PlannedTable, entity: EntityIr): string[] {
  const lines = (entity.options.keyOnly ?? []).map((name) => {
    const { field, pattern, position } = carrierOf(entity, name) as Carrier;
    const key = literal(attributesOf(table.indexOf(pattern))[position]);
    const form = formSource(storedTemplates(pattern)[position] as KeyTemplate, name);
    const padded = (field.encoding as RawField).pad === undefined ? '' : ', padded: true';
    return `${propertyName(name)}: { key: ${key}, form: /${form}/su, type: '${scalarType(field.field.type) ?? 'BOOL'}'${padded} },`;
  });
  return lines.length > 0 ? [`${block('keyOnly:', lines)},`] : [];
}
