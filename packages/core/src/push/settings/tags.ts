import type { Setting } from './setting.ts';

export const tags: Setting = {
  name: 'tags',
  async steps({ session, table, live }) {
    let lacking = table.plan.definition.Tags ?? [];
    const ResourceArn = live.TableArn as string;
    for (
      let request: { ResourceArn: string; NextToken?: string } | undefined = { ResourceArn };
      request && lacking.length > 0;
    ) {
      const { Tags = [], NextToken }: { Tags?: typeof lacking; NextToken?: string } = await session.send(
        'ListTagsOfResource',
        request,
      );
      lacking = lacking.filter(({ Key, Value }) => !Tags.some((tag) => tag.Key === Key && tag.Value === Value));
      request = NextToken === undefined ? undefined : { ResourceArn, NextToken };
    }
    if (lacking.length === 0) return [];
    const summary = `set the tags ${lacking.map(({ Key }) => Key).join(', ')}`;
    return [{ summary, apply: () => session.send('TagResource', { ResourceArn, Tags: lacking }) }];
  },
};
