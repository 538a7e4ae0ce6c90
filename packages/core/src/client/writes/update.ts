import type { Item } from '../../engine/attribute-value.ts';
import type { Entity } from '../entity.ts';
import { type Path, storedAt, valueAt } from '../paths.ts';
import type { Values } from '../plan.ts';
import { applyChanges } from './apply-changes.ts';
import { draftBlindly } from './blind-change.ts';
import type { Change } from './changes.ts';
import {
  attributesToPin,
  checkExists,
  conditioned,
  existsTerms,
  type Intent,
  type Read,
  unchangedTerms,
  type WritePlan,
} from './intent.ts';
import { markerChanges, markerFields } from './unique.ts';
import { UpdateDraft } from './update-draft.ts';

/** Changes an existing item: in one request where the changes say enough, and otherwise against the item as read. */
export class UpdateIntent implements Intent {
  readonly key: Item;

  constructor(
    readonly entity: Entity,
    readonly verb: string,
    readonly keyValues: Values,
    readonly changes: readonly Change[],
    readonly condition: unknown,
  ) {
    this.key = entity.key(keyValues);
  }

  check(item: Item | undefined, now: number): void {
    checkExists(this, item, now);
  }

  plan(read: Read | undefined, now: number): WritePlan | undefined {
    return read ? this.#informed(read.item as Item, now) : this.#blind(now);
  }

  #blind(now: number): WritePlan | undefined {
    const { entity, condition } = this;
    const { version } = entity.options;
    if (entity.rules.length > 0 && this.changes.length > 0) return undefined;
    const draft = new UpdateDraft(entity, this.key);
    // Node 20 is slow to add properties to a copy made by spreading: it would be half of an update's cost.
    const values: Values = Object.assign({}, this.keyValues);
    const guesses: string[] = [];
    let idempotent = condition === undefined && version === undefined;
    for (const change of this.changes) {
      const { operation, path } = change;
      if (operation === 'setIfAbsent' && !path.parent && (!path.optional || change.value === undefined)) continue;
      if (operation === 'setIfAbsent' && !path.optional) return undefined;
      if (!draftBlindly(draft, change, guesses)) return undefined;
      draft.touched.push(path.field);
      if ((operation === 'set' || operation === 'remove') && !path.parent) values[path.field] = change.value;
      else idempotent = false;
    }
    this.#stamp(draft, values, now);
    if (version !== undefined) {
      draft.add(draft.expression.name(entity.attributeOf(version)), { N: '1' });
      draft.touched.push(version);
    }
    const has = (field: string): boolean => Object.hasOwn(values, field);
    if (!draft.follow({ values, has, rely: (fields) => fields.every(has) })) return undefined;
    if (entity.unique.length > 0 && draft.touches(markerFields(entity))) return undefined;
    const terms = existsTerms(entity, draft.expression, now);
    terms.push(...guesses);
    return {
      kind: 'Update',
      request: conditioned(draft.request(), this, draft.expression, terms),
      // A resent update that has just set an expiry in the past would find its own item gone.
      idempotent: idempotent && entity.options.ttl === undefined,
      assumes: guesses.length > 0 ? 'more' : condition === undefined ? 'present' : [],
    };
  }

  #informed(item: Item, now: number): WritePlan {
    const { entity } = this;
    const { version } = entity.options;
    const draft = new UpdateDraft(entity, this.key);
    const values = entity.decode(item);
    const relied = new Set<string>();
    const replaced = new Set<string>();
    for (const { operation, path } of this.changes) {
      ((operation === 'set' || operation === 'remove') && !path.parent ? replaced : relied).add(path.field);
    }
    // Found before the changes are made, as removing an element moves those after it.
    const wholes = new Map(this.changes.map(({ path }) => [path, this.#wholeFor(path, item, values)]));
    const written = new Set<unknown>();
    for (const change of applyChanges(entity, values, this.changes, item)) {
      const whole = wholes.get(change.path);
      if (!whole) this.#draftApplied(draft, change, item);
      else if (!written.has(whole.value)) draft.write(whole.path, whole.value);
      written.add(whole?.value);
      draft.touched.push(change.path.field);
    }
    // Another writer may add the field between the read and this write.
    for (const field of replaced) if (!draft.touched.includes(field)) relied.add(field);
    this.#stamp(draft, values, now);
    if (version !== undefined) this.#setManaged(draft, values, version, (values[version] as number) + 1);
    const rely = (fields: readonly string[]): boolean => {
      for (const field of fields) if (!replaced.has(field)) relied.add(field);
      return true;
    };
    draft.follow({ values, has: () => true, rely });
    const fields = markerFields(entity);
    const markers = draft.touches(fields)
      ? markerChanges(entity, this.key, entity.decodeFields(item, fields), values)
      : undefined;
    // A rule can read any field; and a transaction returns no item, so the one computed here must be exact.
    const pinned = attributesToPin(
      entity,
      entity.rules.length > 0 || markers ? Object.keys(entity.plan.members) : relied,
    );
    const terms = unchangedTerms(draft.expression, { item }, pinned);
    return {
      kind: 'Update',
      request: conditioned(draft.request(), this, draft.expression, terms),
      idempotent: false,
      assumes: pinned,
      markers,
      result: values,
    };
  }

  /** The parent that cannot be written into, as it is encrypted or only implied by its default. */
  #wholeFor(path: Path, item: Item, values: Values): { path: Path; value: unknown } | undefined {
    const isSealed = this.entity.cipher?.attributes.has(path.field);
    let whole: Path | undefined;
    for (let above = path.parent; above; above = above.parent) {
      if (isSealed || storedAt(item, above.attributes) === undefined) whole = above;
    }
    return whole && { path: whole, value: valueAt(values, whole.steps) };
  }

  /** Writes only the changed place, so that attributes beside it which this model does not know are kept. */
  #draftApplied(draft: UpdateDraft, { operation, path, value }: Change, item: Item): void {
    const kept = storedAt(item, path.attributes)?.L;
    if (!kept || (operation !== 'append' && operation !== 'prepend')) {
      draft.write(path, value);
      return;
    }
    const all = draft.encode(path, value).L ?? [];
    const list =
      operation === 'append'
        ? [...kept, ...all.slice(kept.length)]
        : [...all.slice(0, all.length - kept.length), ...kept];
    draft.store(draft.expression.path(path.attributes), { L: list });
  }

  #stamp(draft: UpdateDraft, values: Values, now: number): void {
    const { updated } = this.entity.timestamps;
    if (updated !== undefined) this.#setManaged(draft, values, updated, new Date(now));
  }

  #setManaged(draft: UpdateDraft, values: Values, field: string, value: unknown): void {
    values[field] = value;
    draft.touched.push(field);
    draft.write(this.entity.path(field), value);
  }
}
