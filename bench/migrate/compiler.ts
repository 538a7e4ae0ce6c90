import assert from 'node:assert/strict';
import { Project, tool } from '../../test/support/project.ts';
import { figure, median, table } from '../report.ts';

const SIZES = [20, 200];
const ROUNDS = 5;

function entityText(number: number, note: string): string {
  return `
/** Entity ${number}. */
export const Entity${number} = app.entity('Entity${number}', {
  schema: z.object({
    tenantId: z.string(),
    id: z.string(),
    email: z.email(),
    status: z.enum(['open', 'closed']).default('open'),
    at: z.date(),
    total: z.number(),
    tags: z.array(z.string()),
    address: z.object({ city: z.string(), zip: z.string().optional() }),${note}
  }),
  key: { pk: 'TENANT#{tenantId}', sk: 'E${number}#{id}' },
  indexes: {
    byStatus: { pk: 'E${number}#STATUS#{status}', sk: '{at}#{id}' },
    byEmail: { pk: 'E${number}#EMAIL#{email}', sk: '{id}' },
  },
  unique: ['email'],
});`;
}

/** Each edit gives the first entity one more field. */
export function modelText(entities: number, edits: number): string {
  const notes = Array.from({ length: edits }, (_, edit) => ` note${edit}: z.string().optional(),`).join('');
  const declarations = Array.from({ length: entities }, (_, number) => entityText(number, number === 0 ? notes : ''));
  return `import { defineTable } from 'keyweave';
import * as z from 'zod';
export const app = defineTable('app');${declarations.join('\n')}`;
}

async function measure(entities: number): Promise<{ cold: number; watched: number }> {
  const project = new Project().link();
  let edits = 0;
  const timeEdit = async (generated: () => Promise<unknown>): Promise<number> => {
    const started = performance.now();
    project.write({ 'model.ts': modelText(entities, ++edits) });
    await generated();
    const elapsed = performance.now() - started;
    assert.ok(project.read('db.gen.ts').includes(`note${edits - 1}`), 'The client must have the new field.');
    return elapsed;
  };
  try {
    project.write({ 'package.json': '{ "type": "module" }' });
    const [cold, watched]: [number[], number[]] = [[], []];
    while (cold.length < ROUNDS) cold.push(await timeEdit(() => project.run(tool('keyweave', 'generate'))));
    const watcher = project.start(tool('keyweave', 'generate', '--watch'));
    await watcher.waitFor(/is up to date/);
    while (watched.length < ROUNDS * 2) watched.push(await timeEdit(() => watcher.waitFor(/Wrote/)));
    return { cold: median(cold), watched: median(watched) };
  } finally {
    await project.remove();
  }
}

/** From saving a model to having its client: by a new process, and by one that is watching. */
export async function compileTimes(): Promise<string> {
  const times: Awaited<ReturnType<typeof measure>>[] = [];
  for (const entities of SIZES) times.push(await measure(entities));
  const [small = 0, large = 0] = times.map(({ cold }) => cold);
  return table(
    ['Milliseconds', ...SIZES.map((entities) => `${entities} entities`), 'ratio'],
    [
      ['`generate`', figure(small), figure(large), `**${(large / small).toFixed(2)}**`],
      ['`generate --watch`', ...times.map(({ watched }) => figure(watched)), ''],
      ['ratio', ...times.map(({ cold, watched }) => `**${(watched / cold).toFixed(2)}**`), ''],
    ],
  );
}
