import { ServiceError } from '@keyweave/core/engine/service-error';
import type { Tag } from '@keyweave/core/engine/table-operations';
import { changeTable } from '../../changes/change-table.ts';
import type { Context } from '../../context.ts';
import { tableArn } from '../../tables/description.ts';
import type { Table } from '../../tables/table.ts';
import { readTags } from '../../tables/table-members.ts';
import { checkTags } from '../../tables/tags.ts';
import { Constraints, tableNameOf } from '../../validation/constraints.ts';
import { invalid, invalidParameter } from '../../validation/invalid.ts';
import type { Handler, OperationGroup } from '../operation.ts';

const tagResource: Handler<'TagResource'> = (context, input) => {
  const check = new Constraints();
  check.required(input.Tags, 'tags', 'list');
  const given = readTags(check, input.Tags);
  check.finish();
  if (given.length === 0) throw invalidParameter('At least one tag is required');
  checkTags(given);
  return changeTags(context, input.ResourceArn, (tags) => [
    ...tags.filter((tag) => !given.some(({ Key }) => Key === tag.Key)),
    ...given,
  ]);
};

const untagResource: Handler<'UntagResource'> = (context, { ResourceArn, TagKeys }) => {
  const check = new Constraints();
  if (check.required(TagKeys, 'tagKeys', 'list')) for (const key of TagKeys) check.required(key, 'tagKeys', 'string');
  check.finish();
  if (TagKeys.length === 0) throw invalidParameter('At least one tag key is required');
  return changeTags(context, ResourceArn, (tags) => tags.filter((tag) => !TagKeys.includes(tag.Key)));
};

const listTagsOfResource: Handler<'ListTagsOfResource'> = async (context, input) => ({
  Tags: (await tableAt(context, input.ResourceArn)).definition.Tags,
});

async function changeTags(context: Context, arn: string, change: (tags: Tag[]) => Tag[]): Promise<object> {
  const { name } = await tableAt(context, arn);
  return context.catalog.withTable(name, async (table) => {
    const Tags = change(table.definition.Tags);
    checkTags(Tags);
    await changeTable(context, table, { ...table.definition, Tags });
    return {};
  });
}

async function tableAt({ catalog }: Context, arn: string): Promise<Table> {
  const check = new Constraints();
  check.required(arn, 'resourceArn', 'string');
  check.finish();
  if (!/^arn:.*:table\/[^/]+$/.test(arn)) throw invalid('Invalid TableArn: ResourceArn must be the ARN of a table');
  const name = tableNameOf(arn);
  const table = await catalog.find(name);
  if (table !== undefined) return table;
  // DynamoDB does not say whether another account or Region has a table.
  throw arn === tableArn(name)
    ? new ServiceError('ResourceNotFoundException', `Requested resource not found: ResourceArn: ${arn} not found`)
    : new ServiceError('AccessDeniedException', `Access is denied: this database has no table ${name}`);
}

export const tagOperations: OperationGroup = {
  ListTagsOfResource: { writes: false, run: listTagsOfResource },
  TagResource: { writes: true, run: tagResource },
  UntagResource: { writes: true, run: untagResource },
};
