import { randomUUID } from 'node:crypto';
import { ServiceError } from '@keyweave/core/engine/service-error';
import type { CreateTableInput, SecondaryIndex } from '@keyweave/core/engine/table-operations';
import { addTable } from '../../changes/change-table.ts';
import { checkStreamSpecification, requestedStream } from '../../changes/stream.ts';
import type { Context } from '../../context.ts';
import { requestedEncryption } from '../../encryption/table-encryption.ts';
import type { Encryption, TableDefinition } from '../../tables/definition.ts';
import { checkDefinition, type DraftDefinition } from '../../tables/definition-rules.ts';
import { describe } from '../../tables/description.ts';
import { readSettings } from '../../tables/settings.ts';
import {
  MAX_KEY_ELEMENTS,
  readAttributeDefinitions,
  readIndex,
  readKeySchema,
  readList,
  readTags,
} from '../../tables/table-members.ts';
import { withUsage } from '../../tables/usage.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid, invalidParameter } from '../../validation/invalid.ts';
import { refuseUnsupported } from '../../validation/request-members.ts';
import type { Handler } from '../operation.ts';

export const createTable: Handler<'CreateTable'> = async (context, input) => {
  if (input.TableName == null)
    throw invalid("The parameter 'TableName' is required but was not present in the request");
  const name = tableNameOf(input.TableName);
  const definition = await newDefinition(context, input);
  if (!(await addTable(context, name, definition))) {
    throw new ServiceError('ResourceInUseException', `Table already exists: ${name}`);
  }
  return { TableDescription: withUsage(describe(name, definition, context.clock)) };
};

/** `inherited` is the encryption that holds unless the request names one. */
export async function newDefinition(
  context: Context,
  input: CreateTableInput,
  inherited?: Encryption,
): Promise<TableDefinition> {
  const draft = draftDefinition(input);
  const keyspaces = await context.tableStore.newKeyspaces(draft.indexes.length);
  const indexes = draft.indexes.map((index, position) => ({ ...index, keyspace: keyspaces[position] as number }));
  return { ...draft, indexes, encryption: await requestedEncryption(context, input.SSESpecification, inherited) };
}

export function draftDefinition(input: CreateTableInput): DraftDefinition {
  const check = new Constraints();
  check.required(input.AttributeDefinitions, 'attributeDefinitions', 'list');
  const settings = readSettings(check, input);
  checkStreamSpecification(check, input.StreamSpecification);
  const draft: DraftDefinition = {
    TableId: randomUUID(),
    CreationDateTime: Date.now() / 1000,
    AttributeDefinitions: readAttributeDefinitions(check, input.AttributeDefinitions),
    KeySchema: readKeySchema(check, input.KeySchema, 'keySchema', MAX_KEY_ELEMENTS.table),
    ...settings,
    BillingMode: settings.BillingMode ?? 'PROVISIONED',
    DeletionProtectionEnabled: settings.DeletionProtectionEnabled ?? false,
    Tags: readTags(check, input.Tags),
    indexes: [
      ...readIndexes(check, input.LocalSecondaryIndexes, 'local'),
      ...readIndexes(check, input.GlobalSecondaryIndexes, 'global'),
    ],
  };
  check.finish();
  for (const member of ['LocalSecondaryIndexes', 'GlobalSecondaryIndexes'] as const) {
    if (input[member]?.length === 0) throw invalidParameter(`List of ${member} is empty`);
  }
  checkDefinition(draft);
  refuseUnsupported(input, ['ResourcePolicy', 'WarmThroughput', 'VectorIndexes', 'GlobalTableSourceArn']);
  return { ...draft, stream: requestedStream(input.StreamSpecification) };
}

function readIndexes(
  check: Constraints,
  list: SecondaryIndex[] | undefined,
  kind: 'local' | 'global',
): DraftDefinition['indexes'] {
  const indexes = readList(check, list, `${kind}SecondaryIndexes`, (index, path) =>
    readIndex(check, index, path, kind),
  );
  return indexes.map((index) => ({ ...index, local: kind === 'local' }));
}
