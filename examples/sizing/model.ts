import { defineTable } from 'keyweave';
import * as z from 'zod';

export const archive = defineTable('archive');

export const Page = archive.entity('Page', {
  schema: z.object({ pageId: z.int(), text: z.string() }),
  key: { pk: 'PAGE#{pageId}', sk: 'PAGE' },
});
