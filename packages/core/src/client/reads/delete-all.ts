import { type BatchEntry, writeMany } from '../batches/write-many.ts';
import { and } from '../conditions/operators.ts';
import { dependent, pick } from '../derivations.ts';
import type { Entity } from '../entity.ts';
import { DeleteIntent } from '../writes/delete.ts';
import { chunksOf } from './reader.ts';
import type { Source } from './source.ts';

/** Deletes what a query finds. An item that no longer matches when its turn comes is kept. */
export async function deleteAll(source: Source): Promise<number> {
  return (await writeMany(source.session, entries(source), ['ConditionFailed', 'NotFound'])).written;
}

async function* entries(source: Source): AsyncGenerator<BatchEntry> {
  const { target, table, question } = source;
  for await (const items of chunksOf(source)) {
    for (const item of items) {
      const entity = target.entities.find((each) => each.plan.owns(item)) as Entity;
      const conditions = (question.where ?? [])
        .filter(([name]) => name === entity.name)
        .map(([, condition]) => condition);
      const pattern = Object.values(entity.plan.patterns).find(
        ({ index }) => index !== undefined && index === target.pattern?.index,
      );
      if (pattern) {
        const placing = [...dependent(pattern).gates, ...pattern.parts.flatMap((part) => part.fields)];
        conditions.push(
          entity.decodeFields(
            item,
            placing.filter((field) => !entity.keyFields.includes(field)),
          ),
        );
      }
      const condition = conditions.length > 0 ? and(...conditions) : undefined;
      const input = entity.decodeFields(item, entity.keyFields);
      // An item in an older shape is upgraded, and may move, before it is deleted.
      const key = entity.upgrader ? entity.key(input) : pick(item, table.keyAttributes);
      const intent = new DeleteIntent(entity, key, condition);
      yield { entity: entity.name, input, intent: () => intent };
    }
  }
}
