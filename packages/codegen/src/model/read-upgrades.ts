import type { Upgrade } from '@keyweave/core/model/upgrade';
import { definitionOf } from '@keyweave/core/model/zod-shape';
import type { $ZodObject } from 'zod/v4/core';
import { checkKnownOptions, refuse, type Site, within } from '../problem.ts';
import type { Describer } from '../schema/describe.ts';
import { isSchema } from '../schema/presence.ts';
import { type Field, typesIn } from '../schema/value-type.ts';
import { type EntityIr, fieldsOf, type PatternIr, type TableFrame, templatesOf } from './ir.ts';
import { PatternReader } from './read-pattern.ts';

export interface UpgradeIr {
  readonly site: Site;
  readonly from: readonly Field[];
  readonly encrypted: readonly string[];
  /** The fields that it sets, and those derived from them. */
  readonly changes: readonly string[];
  /** The attributes that it reads and the entity no longer has. */
  readonly drops: readonly string[];
  readonly formerKey: PatternIr | undefined;
  /** Today's key fields are not enough to build the former key. */
  readonly unreachable: boolean;
}

function readFrom(site: Site, describer: Describer, step: Upgrade): Field[] {
  if (!Array.isArray(step?.sets)) refuse(site, 'this is not an upgrade', "Make it with upgrade(), from 'keyweave'.");
  checkKnownOptions(site, step, ['from', 'set', 'sets', 'key', 'encrypted']);
  if (Object.values(step.set ?? {}).some((compute) => typeof compute !== 'function'))
    refuse(
      within(site, 'set'),
      'each entry of `set` is a function',
      'Write, for example, { cents: (old) => old.total * 100 }.',
    );
  if (step.from === undefined) return [];
  const at = within(site, 'from');
  if (!isSchema(step.from) || definitionOf(step.from).type !== 'object')
    refuse(at, '`from` must be a zod object', 'List the old attributes that the step reads in z.object.');
  const fields = describer.fields(step.from as $ZodObject, at);
  const converted = fields.find((field) => typesIn(field.type).some(({ kind }) => kind === 'converted'));
  if (converted)
    refuse(within(at, converted.name), '`from` describes values as they are stored', "Give the codec's stored side.");
  return fields;
}

export function readUpgrades(table: TableFrame, describer: Describer, entity: EntityIr): UpgradeIr[] {
  const { options, fields, managed } = entity;
  const { upgrades: steps = [], derived = {} } = options;
  if (!Array.isArray(steps)) refuse(within(entity.site, 'upgrades'), 'upgrades is a list', 'Put it in brackets.');
  const sites = steps.map((_, position) => within(entity.site, 'upgrades', `${position}`));
  const froms = steps.map((step, position) => readFrom(sites[position] as Site, describer, step));
  const keyFields = fieldsOf(templatesOf(entity.key)).map(({ name }) => name);
  return (steps as readonly Upgrade[]).map((step, position) => {
    const site = sites[position] as Site;
    const from = froms[position] as Field[];
    const later = (steps as readonly Upgrade[]).slice(position);
    const readLater = froms.slice(position + 1).flat();
    for (const name of step.sets) {
      if (managed.includes(name) || ![...fields, ...readLater].some((field) => field.name === name))
        refuse(
          within(site, 'set', name),
          `${name} is not a field of the schema`,
          'Set only fields that the entity has, or that a later upgrade reads.',
        );
      if (keyFields.includes(name) && !later.some(({ key }) => key))
        refuse(
          within(site, 'set', name),
          `${name} is in the primary key, so its items must move`,
          'Give the old templates as `key`, even if they are the same.',
        );
    }
    if (step.key && (Object.keys(entity.marker).length === 0 || options.keyOnly?.length))
      refuse(
        within(site, 'key'),
        'items without a marker, or with keyOnly fields, are known by their keys, which therefore cannot change',
        'Copy them to a new entity instead.',
      );
    const then = [...from, ...readLater, ...fields].filter(
      (field, place, all) => all.findIndex(({ name }) => name === field.name) === place,
    );
    const formerKey =
      step.key && new PatternReader(table, site, { ...options, key: step.key }, then, entity.marker, () => true).key;
    const isKnown = ({ name }: Field): boolean =>
      keyFields.includes(name) && !later.some(({ sets }) => sets.includes(name));
    const follows = Object.entries(derived).filter(([, each]) => each.from.some((name) => step.sets.includes(name)));
    const kept = [
      ...fields.map(({ attribute }) => attribute),
      ...table.key.partition,
      ...table.key.sort,
      ...Object.keys(entity.marker),
    ];
    return {
      site,
      from,
      encrypted: step.encrypted ?? [],
      changes: [...step.sets, ...follows.map(([name]) => name)],
      drops: from.map(({ attribute }) => attribute).filter((attribute) => !kept.includes(attribute)),
      formerKey,
      unreachable: !!formerKey && !fieldsOf(templatesOf(formerKey)).every(isKnown),
    };
  });
}
