// Reads the members of CreateTable and UpdateTable. Each function returns a copy that holds only what it knows.
import type {
  AttributeDefinition,
  KeySchemaElement,
  OnDemandThroughput,
  Projection,
  ProvisionedThroughput,
  SecondaryIndex,
  Tag,
} from '@keyweave/core/engine/table-operations';
import type { Constraints } from '../validation/constraints.ts';
import { refuseUnsupported } from '../validation/request-members.ts';

/** A GSI's key may have four partition attributes and four sort attributes. */
export const MAX_KEY_ELEMENTS = { table: 2, local: 2, global: 8 };

const MAX_CAPACITY_UNITS = 1e12;

export function readList<Member>(
  check: Constraints,
  list: readonly Member[] | undefined,
  path: string,
  read: (member: Member, path: string) => Member,
): Member[] {
  if (!check.optional(list, path, 'list')) return [];
  return list.flatMap((member, position) => {
    const memberPath = `${path}.${position + 1}.member`;
    return check.required(member, memberPath, 'map') ? [read(member, memberPath)] : [];
  });
}

function checkText(check: Constraints, text: string, path: string): void {
  if (check.required(text, path, 'string')) check.length(text, Buffer.byteLength(text), path, 1, 255);
}

function checkChoice(check: Constraints, choice: string, path: string, allowed: readonly string[]): void {
  if (check.required(choice, path, 'string')) check.oneOf(choice, path, allowed);
}

export function readAttributeDefinitions(check: Constraints, list?: AttributeDefinition[]): AttributeDefinition[] {
  return readList(check, list, 'attributeDefinitions', ({ AttributeName, AttributeType }, path) => {
    checkText(check, AttributeName, `${path}.attributeName`);
    checkChoice(check, AttributeType, `${path}.attributeType`, ['B', 'N', 'S']);
    return { AttributeName, AttributeType };
  });
}

export function readKeySchema(
  check: Constraints,
  list: KeySchemaElement[],
  listPath: string,
  most: number,
): KeySchemaElement[] {
  if (!check.required(list, listPath, 'list')) return [];
  const elements = readList(check, list, listPath, ({ AttributeName, KeyType }, path) => {
    checkText(check, AttributeName, `${path}.attributeName`);
    checkChoice(check, KeyType, `${path}.keyType`, ['HASH', 'RANGE']);
    return { AttributeName, KeyType };
  });
  const shown = elements.map(
    (each) => `KeySchemaElement(attributeName=${each.AttributeName}, keyType=${each.KeyType})`,
  );
  check.length(`[${shown.join(', ')}]`, list.length, listPath, 1, most);
  return elements;
}

export function readThroughput(
  check: Constraints,
  throughput: ProvisionedThroughput | undefined,
  path: string,
): ProvisionedThroughput | undefined {
  if (!check.optional(throughput, path, 'map')) return undefined;
  const { ReadCapacityUnits, WriteCapacityUnits } = throughput;
  for (const [member, units] of Object.entries({ read: ReadCapacityUnits, write: WriteCapacityUnits })) {
    const unitsPath = `${path}.${member}CapacityUnits`;
    if (check.required(units, unitsPath, 'integer')) check.between(units, unitsPath, 1, MAX_CAPACITY_UNITS);
  }
  return { ReadCapacityUnits, WriteCapacityUnits };
}

export function readOnDemandThroughput(
  check: Constraints,
  throughput: OnDemandThroughput | undefined,
  path: string,
): OnDemandThroughput | undefined {
  if (!check.optional(throughput, path, 'map')) return undefined;
  const { MaxReadRequestUnits, MaxWriteRequestUnits } = throughput;
  for (const [member, units] of Object.entries({ Read: MaxReadRequestUnits, Write: MaxWriteRequestUnits })) {
    const unitsPath = `${path}.max${member}RequestUnits`;
    if (check.optional(units, unitsPath, 'integer') && units < 1 && units !== -1) {
      check.violate(`Value '${units}'`, unitsPath, 'have value greater than or equal to 1, or be -1');
    }
  }
  return { MaxReadRequestUnits, MaxWriteRequestUnits };
}

function readProjection(check: Constraints, projection: Projection, path: string): Projection {
  if (!check.required(projection, path, 'map')) return projection;
  const { ProjectionType, NonKeyAttributes: names } = projection;
  checkChoice(check, ProjectionType, `${path}.projectionType`, ['ALL', 'INCLUDE', 'KEYS_ONLY']);
  if (!check.optional(names, `${path}.nonKeyAttributes`, 'list')) return { ProjectionType };
  for (const name of names) checkText(check, name, `${path}.nonKeyAttributes`);
  check.length(`[${names.join(', ')}]`, names.length, `${path}.nonKeyAttributes`, 1, 20);
  return { ProjectionType, NonKeyAttributes: [...names] };
}

export function readIndex(
  check: Constraints,
  index: SecondaryIndex,
  path: string,
  kind: 'local' | 'global',
): SecondaryIndex {
  if (check.required(index.IndexName, `${path}.indexName`, 'string')) check.name(index.IndexName, `${path}.indexName`);
  const common = {
    IndexName: index.IndexName,
    KeySchema: readKeySchema(check, index.KeySchema, `${path}.keySchema`, MAX_KEY_ELEMENTS[kind]),
    Projection: readProjection(check, index.Projection, `${path}.projection`),
  };
  if (kind === 'local') return common;
  refuseUnsupported(index, ['WarmThroughput']);
  return {
    ...common,
    ProvisionedThroughput: readThroughput(check, index.ProvisionedThroughput, `${path}.provisionedThroughput`),
    OnDemandThroughput: readOnDemandThroughput(check, index.OnDemandThroughput, `${path}.onDemandThroughput`),
  };
}

export function readTags(check: Constraints, tags: Tag[] | undefined): Tag[] {
  return readList(check, tags, 'tags', ({ Key, Value }, path) => {
    if (check.required(Key, `${path}.key`, 'string')) check.length(Key, Key.length, `${path}.key`, 1, 128);
    if (check.required(Value, `${path}.value`, 'string')) check.length(Value, Value.length, `${path}.value`, 0, 256);
    return { Key, Value };
  });
}
