import type { EntityOptions, KeyOptions, ObjectSchema, PatternOptions, RawKeyFormat } from '../model/options.ts';

/** An ElectroDB entity's `model`. */
export interface ElectroDbModel {
  service: string;
  entity: string;
  version: string;
}

/** One of an ElectroDB entity's indexes. */
export interface ElectroDbKey {
  /** The `composite` of its `pk`. */
  pk: readonly string[];
  /** The `composite` of its `sk`. Leave it out where the index has no sort key. */
  sk?: readonly string[];
  collection?: string | readonly string[];
  type?: 'isolated' | 'clustered';
  scope?: string;
  /** The default is `lower`, as ElectroDB's is. */
  casing?: 'lower' | 'upper' | 'none';
  /** For each number that ElectroDB pads with zeros, its `padding.length`. */
  pad?: RawKeyFormat['pad'];
  /** The length of each text field whose values all have one. It lets the field take ranges in the middle of a key. */
  width?: RawKeyFormat['width'];
}

export interface ElectroDbIndex extends Omit<ElectroDbKey, 'pk'>, Pick<PatternOptions, 'when'> {
  /** One of the table's declared indexes. */
  index: string;
  /** Leave it out for a local index. */
  pk?: readonly string[];
}

export interface ElectroDbOptions<Schema extends ObjectSchema>
  extends Omit<EntityOptions<Schema>, 'key' | 'indexes' | 'marker'> {
  key: ElectroDbKey;
  indexes?: Readonly<Record<string, ElectroDbIndex>>;
}

function templates<Key extends Partial<ElectroDbKey>>(
  { service, entity, version }: ElectroDbModel,
  { pk, sk, collection = [], type, scope, casing = 'lower', pad, width, ...rest }: Key,
): KeyOptions {
  const labelled = (fields: readonly string[]): string => fields.map((field) => `#${field}_{${field}}`).join('');
  const name = `${entity}_${version}`;
  const groups = [collection].flat();
  const group = groups.length > 0 ? `$${groups.join('#')}` : '';
  const own = `${group ? '#' : '$'}${name}`;
  const [head, tail] = type === 'clustered' ? [group, own] : [group + own, ''];
  const partition = `$${service}${sk ? '' : head + tail}${scope ? `_${scope}` : ''}`;
  return {
    // What is not known here goes on to `generate`, which refuses it by name.
    ...rest,
    ...(pk && { pk: partition + labelled(pk) }),
    ...(sk && { sk: head + labelled(sk) + tail }),
    raw: { ...(casing !== 'none' && { case: casing }), ...(pad && { pad }), ...(width && { width }) },
  };
}

/**
 * An entity's options, with keys and markers as ElectroDB writes them, so that both libraries can use the same items.
 *
 * @example
 * table.entity('Order', electroDb({ service: 'Shop', entity: 'Order', version: '1' }, {
 *   schema,
 *   key: { pk: ['customerId'], sk: ['orderId'] },
 * }));
 */
export function electroDb<Schema extends ObjectSchema>(
  model: ElectroDbModel,
  { key, indexes = {}, ...options }: ElectroDbOptions<Schema>,
): EntityOptions<Schema> {
  return {
    ...options,
    key: templates(model, key),
    indexes: Object.fromEntries(Object.entries(indexes).map(([name, index]) => [name, templates(model, index)])),
    marker: { __edb_e__: model.entity, __edb_v__: model.version },
  };
}
