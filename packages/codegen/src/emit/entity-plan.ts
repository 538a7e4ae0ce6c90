import type { EntityIr } from '../model/ir.ts';
import { expiryId } from '../plan/layout-entries.ts';
import type { PlannedTable } from '../plan/plan-table.ts';
import type { CodecWriter } from '../schema/codec-text.ts';
import { keyOnlyText, keyShapeTests, patternText } from './key-text.ts';
import { access, block, dataText, literal } from './source-text.ts';
import { upgradesText } from './upgrade-plan.ts';

export function planName({ name }: EntityIr): string {
  return `plan${name}`;
}

function ownsText(table: PlannedTable, { marker, key }: EntityIr): string {
  const tests = Object.entries(marker).map(
    ([attribute, value]) => `${access('item', attribute)}?.S === ${literal(value)}`,
  );
  if (tests.length > 0) return tests.join(' && ');
  return [
    `!kw.isReserved(${access('item', table.key.partition[0] as string)} ?? {})`,
    ...keyShapeTests(table, key),
  ].join(' && ');
}

function expiryText(table: PlannedTable, entity: EntityIr): string[] {
  const { ttl } = entity.options;
  if (ttl === undefined) return [];
  const part = `{ attribute: ${literal(table.ttlAttribute)}, fields: [${literal(ttl)}], build: (value) => kw.epochSeconds(${access('value', ttl)}) }`;
  // A field that is itself the TTL attribute needs no copy.
  const parts = entity.fields.some(({ attribute }) => attribute === table.ttlAttribute) ? '' : part;
  return [
    `${block('expiry:', [`id: ${literal(expiryId(entity))},`, `needs: [${literal(ttl)}],`, `parts: [${parts}],`])},`,
  ];
}

/** An entity's `EntityPlan`, after the codecs that it uses. */
export function entityPlanText(codecs: CodecWriter, table: PlannedTable, entity: EntityIr): string {
  const marker = Object.entries(entity.marker).map(([attribute, value]) => [attribute, { S: value }] as const);
  const patterns = entity.patterns.map((pattern) => `${pattern.name}: ${patternText(codecs, table, pattern)},`);
  const plan = block(`const ${planName(entity)}: kw.EntityPlan =`, [
    `name: ${literal(entity.name)},`,
    `marker: ${dataText(Object.fromEntries(marker))},`,
    `owns: (item) => ${ownsText(table, entity)},`,
    ...codecs.shape(entity.fields, entity.name),
    `key: ${patternText(codecs, table, entity.key)},`,
    `${block('patterns:', patterns)},`,
    ...expiryText(table, entity),
    ...(entity.options.encrypted?.length ? ['Cipher: kw.FieldCipher,'] : []),
    ...upgradesText(codecs, table, entity),
    ...keyOnlyText(table, entity),
  ]);
  return [...codecs.takeDeclarations(), `${plan};`].join('\n');
}
