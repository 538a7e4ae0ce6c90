import { getOwn } from '@keyweave/core/engine/attribute-value';
import type { EntityIr } from '../model/ir.ts';
import type { UpgradeIr } from '../model/read-upgrades.ts';
import { type Site, within } from '../problem.ts';
import type { Field } from '../schema/value-type.ts';
import type { ChangeClass, ModelChange } from './changes.ts';
import { type LockedEntity, type LockedKey, lockedKey } from './lock.ts';
import type { LockedField } from './locked-shape.ts';
import { fits, mayBeAbsent, storedType } from './stored-type.ts';

function templatesText({ pk, sk, shards }: LockedKey): string {
  return `{ pk: '${pk}'${sk === undefined ? '' : `, sk: '${sk}'`}${shards === undefined ? '' : `, shards: ${shards}`} }`;
}

/** Compares one entity with what the lock file says that its stored items are. */
export class EntityComparison {
  readonly changes: ModelChange[] = [];
  /** The upgrades that the lock file has not seen. */
  readonly #steps: readonly UpgradeIr[];

  constructor(
    readonly entity: EntityIr,
    readonly before: LockedEntity,
    readonly after: LockedEntity,
  ) {
    this.#steps = entity.upgrades.slice(before.upgrades ?? 0);
    this.#identity();
    this.#key();
    this.#upgrades();
    for (const field of entity.fields) this.#field(field);
    this.#removedFields();
    this.#options();
  }

  #note(site: Site, kind: ChangeClass, summary: string, remedy?: string): void {
    this.changes.push({ site, class: kind, summary, remedy });
  }

  #identity(): void {
    const { entity, before, after } = this;
    // Every test that the new marker makes must hold for the old items.
    if (Object.entries(after.marker).some(([attribute, value]) => getOwn(before.marker, attribute) !== value))
      this.#note(
        entity.site,
        'rewrite',
        'the marker changed, so stored items would no longer be recognised',
        `Keep marker: ${JSON.stringify(before.marker)}.`,
      );
    if (entity.upgrades.length < (before.upgrades ?? 0))
      this.#note(
        within(entity.site, 'upgrades'),
        'rewrite',
        'an upgrade was taken out, but stored items record how many they have been through',
        'Put it back.',
      );
  }

  #key(): void {
    const { entity, before, after } = this;
    const step = this.#steps.find(({ formerKey }) => formerKey);
    const stored = step?.formerKey ? lockedKey(step.formerKey) : after.key;
    const old = `key: ${templatesText(before.key)}`;
    if (stored.signature === before.key.signature) {
      if (step) this.#note(entity.key.site, 'rewrite', 'the primary key changed, and items will move');
    } else if (step) {
      this.#note(
        within(step.site, 'key'),
        'rewrite',
        'this is not the key that items are stored under',
        `Give ${old}, and in \`from\` any of its fields whose type has changed.`,
      );
    } else {
      this.#note(
        entity.key.site,
        'rewrite',
        'the primary key changed, so stored items would not be found',
        `Add upgrade({ ${old} }) to \`upgrades\`.`,
      );
    }
  }

  #upgrades(): void {
    for (const [position, { site, from, encrypted }] of this.#steps.entries()) {
      for (const field of from) {
        if (this.#steps.slice(0, position).some(({ changes }) => changes.includes(field.name))) continue;
        const old = getOwn(this.before.fields, field.attribute);
        const canLack = !old || old.optional || old.removed || (old.late && mayBeAbsent(old));
        const cause =
          old && !fits(old.type, storedType(field.type))
            ? `is stored as ${JSON.stringify(old.type)}`
            : canLack && !field.optional && field.fallback === undefined
              ? 'is not in every stored item'
              : !!old?.encrypted !== encrypted.includes(field.name) &&
                `is stored ${old?.encrypted ? 'encrypted' : 'unencrypted'}`;
        if (cause)
          this.#note(
            within(site, 'from', field.name),
            'rewrite',
            `${field.name} ${cause}`,
            'Make `from` and `encrypted` describe the attribute as it is stored.',
          );
      }
    }
  }

  #field({ name, attribute }: Field): void {
    const site = within(this.entity.site, 'schema', name);
    const old = getOwn(this.before.fields, attribute);
    const now = this.after.fields[attribute] as LockedField;
    const setIt = `Add an upgrade that sets ${name} to \`upgrades\`.`;
    const isFilled = now.from !== undefined || now.default === 'generated';
    const mayLack = !old || old.removed || old.optional || (old.late && mayBeAbsent(old));
    if (this.#steps.some(({ changes }) => changes.includes(name))) this.#note(site, 'rewrite', 'an upgrade sets it');
    else if (old?.encrypted && !now.encrypted)
      this.#note(site, 'rewrite', 'it is no longer encrypted, but stored values are', setIt);
    else if (now.from && (!old || `${old.from}` !== `${now.from}` || !fits(old.type, now.type)))
      this.#note(site, 'backfill', 'it must be derived for stored items');
    else if (old && !fits(old.type, now.type))
      this.#note(
        site,
        'rewrite',
        `stored values are ${JSON.stringify(old.type)}, which the new type would not read`,
        setIt,
      );
    else if (mayLack && !mayBeAbsent(now) && isFilled)
      this.#note(site, 'backfill', 'stored items need its generated default');
    else if (mayLack && !mayBeAbsent(now))
      this.#note(
        site,
        'rewrite',
        'it is required, but stored items may lack it',
        `${setIt} Or make it optional, or give it a default.`,
      );
    else if (old && now.encrypted && !old.encrypted) this.#note(site, 'backfill', 'stored values must be encrypted');
    else if (now.late && !(old?.late && old.default) && now.default && !this.entity.managed.includes(name))
      this.#note(site, 'backfill', 'stored items read as having its default, which a backfill stores');
    else if (!old || old.removed) this.#note(site, 'harmless', 'a new field');
  }

  #removedFields(): void {
    const { entity, before, after } = this;
    for (const [attribute, field] of Object.entries(after.fields)) {
      if (!field.removed || getOwn(before.fields, attribute)?.removed) continue;
      const successor = entity.fields.find(
        (each) =>
          !Object.hasOwn(before.fields, each.attribute) &&
          !entity.managed.includes(each.name) &&
          !this.#steps.some(({ changes }) => changes.includes(each.name)) &&
          fits(field.type, storedType(each.type)),
      );
      if (!successor)
        this.#note(
          entity.site,
          'harmless',
          `${attribute} was removed. Stored items keep the attribute until they are replaced`,
        );
      else
        this.#note(
          within(entity.site, 'schema', successor.name),
          'rewrite',
          `${attribute} seems to have been renamed, which would hide its stored values`,
          `Add storedAs: { ${successor.name}: '${attribute}' }, or an upgrade from ${attribute}. If the two are unrelated, generate once between removing one and adding the other.`,
        );
    }
  }

  #options(): void {
    const { entity, before, after } = this;
    for (const name of after.unique ?? [])
      if (!before.unique?.includes(name))
        this.#note(within(entity.site, 'unique'), 'backfill', `stored items need markers for ${name}`);
    for (const name of before.unique ?? [])
      if (!after.unique?.includes(name))
        this.#note(within(entity.site, 'unique'), 'harmless', `${name} need no longer be unique`);
    if (before.ttl !== after.ttl)
      this.#note(
        within(entity.site, 'ttl'),
        'backfill',
        after.ttl ? `stored items will expire by ${after.ttl}` : 'stored items go on expiring until they are migrated',
      );
  }
}
