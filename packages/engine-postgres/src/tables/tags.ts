import type { Tag } from '@keyweave/core/engine/table-operations';
import { invalidParameter } from '../validation/invalid.ts';

const MAX_TAGS = 50;
const TAG_TEXT = /^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$/u;

export function checkTags(tags: readonly Tag[]): void {
  if (tags.length > MAX_TAGS) throw invalidParameter(`A table can have at most ${MAX_TAGS} tags`);
  if (new Set(tags.map((tag) => tag.Key)).size < tags.length) throw invalidParameter('Duplicate tag keys');
  for (const { Key, Value } of tags) {
    if (/^aws:/i.test(Key)) throw invalidParameter('Tag keys that start with aws: are reserved');
    if (!TAG_TEXT.test(Key + Value)) {
      throw invalidParameter('A tag may hold only letters, digits, spaces and the characters _ . : / = + - @');
    }
  }
}
