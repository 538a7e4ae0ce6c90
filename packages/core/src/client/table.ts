import { KeyweaveError } from '../errors.ts';
import type { EntityModel } from '../model/define-table.ts';
import type { FieldCipher, Keyring } from './encryption.ts';
import { Entity } from './entity.ts';
import type { EntityPlan, TablePlan } from './plan.ts';

export function staleClient({ definition }: TablePlan): KeyweaveError {
  return new KeyweaveError(
    'StaleClient',
    `The model of "${definition.TableName}" has changed since this client was generated. Run \`keyweave generate\``,
  );
}

/** One table of a client, under its name in this environment. */
export class Table {
  readonly name: string;
  readonly keyAttributes: readonly string[];
  readonly partitionKey: string;
  readonly ttlAttribute: string;
  readonly entities: readonly Entity[];
  /** Layout ids that are known to be backfilled. Once an id is here, checking it costs nothing. */
  readonly ready = new Set<string>();
  /** The layout id of each unique constraint, by `Entity.field`. */
  readonly uniqueIds = new Map<string, string>();
  /** The fields that a backfill gives to old items, by entity. */
  readonly fieldIds = new Map<string, { readonly id: string; readonly field: string }[]>();

  constructor(
    readonly plan: TablePlan,
    prefix: string,
    keyring: Keyring | undefined,
  ) {
    this.name = prefix + plan.definition.TableName;
    this.keyAttributes = plan.definition.KeySchema.map((element) => element.AttributeName);
    this.partitionKey = this.keyAttributes[0] as string;
    this.ttlAttribute = plan.model.options.ttlAttribute ?? '_ttl';
    const models = new Map(plan.model.entities.map((model) => [model.name, model]));
    this.entities = plan.entities.map((entity) => {
      const model = models.get(entity.name) as EntityModel;
      return new Entity(this, entity, model, this.#cipherFor(entity, model, keyring));
    });
    for (const [id, { kind, entity, name }] of Object.entries(plan.layout)) {
      if (kind === 'unique') this.uniqueIds.set(`${entity}.${name}`, id);
      if (kind === 'field') this.fieldIds.set(entity, [...(this.fieldIds.get(entity) ?? []), { id, field: name }]);
    }
  }

  membersOf(collection: string): Entity[] {
    const members = this.plan.model.collections.find(({ name }) => name === collection)?.members ?? [];
    return this.entities.filter((entity) => members.some(({ name }) => name === entity.name));
  }

  #cipherFor(plan: EntityPlan, { options }: EntityModel, keyring: Keyring | undefined): FieldCipher | undefined {
    if (!options.encrypted?.length) return undefined;
    if (!plan.Cipher) throw staleClient(this.plan);
    const attributes = new Map(options.encrypted.map((field) => [field, plan.members[field]?.attribute as string]));
    return new plan.Cipher(plan.name, attributes, this.keyAttributes, keyring);
  }
}
