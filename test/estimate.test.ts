import { calculate } from '@keyweave/core/capacity/calculator';
import { pricesWith } from '@keyweave/core/capacity/prices';
import { sessionOf } from '@keyweave/core/client/connect';
import { estimate } from '@keyweave/core/estimate/estimate';
import { sampleTables } from '@keyweave/core/estimate/samples';
import { defineTable } from 'keyweave';
import { postgres } from 'keyweave/postgres';
import * as z from 'zod';
import { generateClient } from './support/client.ts';
import { createTestDatabase, describeOnServer } from './support/postgres-server.ts';
import { Project, tool } from './support/project.ts';

function notes(settings = {}) {
  const table = defineTable('notes', settings);
  table.entity('Note', {
    schema: z.object({
      owner: z.string(),
      id: z.string(),
      slug: z.string(),
      state: z.enum(['draft', 'live']),
      rank: z.number(),
      body: z.string(),
    }),
    key: { pk: 'OWNER#{owner}', sk: 'NOTE#{id}' },
    unique: ['slug'],
    version: 'version',
    indexes: {
      byRank: { local: true, sk: '{rank}' },
      drafts: { pk: 'DRAFTS', sk: '{rank}#{id}', when: { state: 'draft' } },
      bySlug: { pk: 'SLUG#{slug}', project: 'keys' },
    },
  });
  return generateClient({ table });
}

const note = (id) => ({ owner: 'o', id, slug: `s${id}`, state: 'draft', rank: 1, body: 'x'.repeat(2500) });
const offline = (settings) => sessionOf(notes(settings).createDb({ send() {} }));

describe('the calculator', () => {
  test.each([
    [{ writes: 10 }, 'write', 30],
    [{ writes: 10, transactionalWrites: true }, 'write', 60],
    [{ reads: 10, consistency: 'strong' }, 'read', 10],
    [{ reads: 10 }, 'read', 5],
    [{ reads: 10, consistency: 'transactional' }, 'read', 20],
  ])('sizes ten items of 2.5 KB a second: %j', (input, side, units) => {
    expect(calculate({ itemBytes: 2560, ...input }).sizing[side]).toBe(units);
  });

  test('prices each way to pay', () => {
    const items = (100 * 1024 ** 3) / 1124;
    const { choices } = calculate({ itemBytes: 1024, reads: 140, writes: 21, items, recovery: true }).costs;
    const totals = [
      2.628 * (70 * 0.125 + 21 * 0.625) + 25 + 20,
      730 * (100 * 0.00013 + 30 * 0.00065) + 25 + 20,
      2.628 * (70 * 0.155 + 21 * 0.78) + 10 + 20,
      730 * (100 * 0.00016 + 30 * 0.00081) + 10 + 20,
    ];
    expect(choices.map(({ total }) => total)).toEqual(totals.map((total) => expect.closeTo(total, 6)));
  });

  test('takes the free tier off provisioned standard capacity only', () => {
    const { choices } = calculate({ itemBytes: 100, writes: 7, items: 1e6, freeTier: true }).costs;
    expect(choices.map(({ total }) => total > 0)).toEqual([true, false, true, true]);
  });

  test.each([
    [{ itemBytes: 0 }, 'itemBytes'],
    [{ itemBytes: 409_601 }, 'itemBytes'],
    [{ itemBytes: 1, reads: Number.NaN }, 'reads'],
    [{ itemBytes: 1, writes: -1 }, 'writes'],
    [{ itemBytes: 1, utilisation: 70 }, 'utilisation'],
  ])('names the field at fault in %j', (input, field) => {
    expect(() => calculate(input)).toThrow(new RegExp(`^${field} must`));
  });

  test('takes replacement prices, and names a wrong one', () => {
    const prices = pricesWith({ standard: { millionWriteUnits: 1.25 } });
    expect(calculate({ itemBytes: 1, writes: 1 }, prices).costs.declared.writes).toBeCloseTo(2.628 * 1.25);
    expect(() => pricesWith({ standard: { storageGbMonth: '0,25' } })).toThrow('prices.standard.storageGbMonth');
  });
});

describe('a workload', () => {
  test.each([
    [{ calls: [{ call: 'Note.get', perSecond: -1 }] }, 'calls[0].perSecond'],
    [{ calls: [{ call: 'Note.fetch', perSecond: 1 }] }, 'calls[0].call'],
    [{ calls: [{ call: 'Note.query', perSecond: 1 }] }, 'calls[0].items'],
    [{ calls: [{ call: 'Note.update', perSecond: 1 }] }, 'calls[0].changes'],
    [{ calls: [{ call: 'Note.update', perSecond: 1, changes: { set: { rank: 'a' } } }] }, 'calls[0].changes'],
    [{ calls: [], entities: { Note: { bytes: 1e6 } } }, 'entities.Note.bytes'],
    [{ calls: [], entities: { Note: { samples: [{}] } } }, 'entities.Note.samples[0]'],
    [{ calls: [], entities: { Nope: {} } }, 'entities.Nope'],
  ])('names the field at fault in %j', (workload, field) => {
    expect(() => estimate(offline(), workload)).toThrow(field);
  });

  test('pads items to a stated size', () => {
    const { entities, calls } = estimate(offline(), {
      entities: { Note: { bytes: 4097 } },
      calls: [{ call: 'Note.get', perSecond: 1 }],
    });
    expect([entities[0].bytes, calls[0].read]).toEqual([4097, 1]);
  });

  test("follows the model's billing, replicas and recovery", () => {
    const workload = { entities: { Note: { count: 1e6 } }, calls: [{ call: 'Note.create', perSecond: 1 }] };
    const plain = estimate(offline(), workload).costs.declared;
    const replicated = estimate(offline({ replicas: ['eu-west-1'], backups: true }), workload).costs.declared;
    expect([replicated.writes / plain.writes, plain.backups, replicated.backups > 0]).toEqual([2, 0, true]);
    const both = estimate(offline({ replicas: ['eu-west-1', 'us-east-1'] }), { ...workload, region: 'us-east-1' });
    expect(both.costs.declared.writes).toBe(replicated.writes);
    const provisioned = estimate(offline({ billing: { read: 10, write: 10 } }), workload).costs.declared;
    expect(provisioned.writes).toBeCloseTo(3 * 10 * 730 * 0.00065);
  });

  test('keeps to the bounds of auto scaling, and says where the model would throttle', () => {
    const under = (billing) =>
      estimate(offline({ billing }), { calls: [{ call: 'Note.get', perSecond: 20 }], peak: 2 });
    const reads = (read) => under({ read, write: 1 }).costs.declared.reads;
    expect(reads({ min: 500, max: 900 })).toBe(reads(500));
    for (const billing of [{ read: 19, write: 1 }, { read: { min: 1, max: 19 }, write: 1 }, { maxRead: 19 }])
      expect(under(billing).throttled).toEqual([
        expect.stringContaining('needs 20 read units a second at its peak, and the model allows 19'),
      ]);
    for (const billing of [{ read: 20, write: 1 }, 'on-demand']) expect(under(billing).throttled).toEqual([]);
  });
});

describeOnServer('an estimate against the engine', () => {
  let database;
  let db;
  beforeAll(async () => {
    database = await createTestDatabase();
    db = notes().createDb(postgres({ url: database.url }));
    await db.push();
    for (let id = 10; id < 30; id++) await db.Note.create(note(`${id}`));
  });
  afterAll(async () => {
    await db.close();
    await database.drop();
  });

  const update = (id, changes) => [{ call: 'Note.update', changes }, (db) => db.Note.update(note(id), changes)];
  test.each([
    [{ call: 'Note.get', consistent: true }, (db) => db.Note.get(note('10'), { consistent: true })],
    [{ call: 'Note.query', items: 20 }, (db) => db.Note.query({ owner: 'o' }).all()],
    [{ call: 'Note.drafts', items: 20 }, (db) => db.Note.drafts().all()],
    [{ call: 'Note.bySlug', items: 1 }, (db) => db.Note.bySlug({ slug: 's10' }).all()],
    [{ call: 'Note.create' }, (db) => db.Note.create(note('30'))],
    [{ call: 'Note.put' }, (db) => db.Note.put({ ...note('11'), rank: 2, slug: 'other' })],
    [{ call: 'Note.put', changes: { set: { body: 'short' } } }, (db) => db.Note.put({ ...note('12'), body: 'short' })],
    [{ call: 'Note.delete' }, (db) => db.Note.delete(note('13'))],
    update('14', { set: { state: 'live' } }),
    update('15', { add: { rank: 1 } }),
    update('16', { set: { slug: 'new' } }),
    update('17', { set: { body: 'y'.repeat(5000) } }),
    [
      { call: 'Note.update', changes: { set: { body: 'z' } }, transactional: true },
      (db) => db.transact((tx) => tx.Note.update(note('18'), { set: { body: 'z' } })),
    ],
  ])('agrees on case %#', async (call, run) => {
    const { read, write, requests } = (await db.measure(run)).capacity;
    const { calls } = estimate(sessionOf(db), {
      entities: { Note: { samples: [note('10')] } },
      calls: [{ ...call, perSecond: 1 }],
    });
    expect(calls[0]).toMatchObject({ read, write, requests });
  });

  test('samples the live table', async () => {
    const { entities } = estimate(sessionOf(db), { calls: [] }, undefined, await sampleTables(sessionOf(db)));
    expect(entities).toEqual([
      { name: 'Note', count: await db.Note.scan().count(), bytes: expect.closeTo(2500, -3), origin: 'table' },
    ]);
  });
});

describe('the commands', () => {
  let project;
  const run = (...args) => project.start(tool('keyweave', ...args)).ended;
  beforeAll(async () => {
    project = new Project().link().write({
      'package.json': '{ "type": "module" }',
      'model.ts': `import { defineTable } from 'keyweave'; import * as z from 'zod';
        export const Task = defineTable('tasks').entity('Task', {
          schema: z.object({ id: z.string(), state: z.enum(['open', 'done']), due: z.date(), tags: z.array(z.string()) }),
          key: { pk: 'TASKS|<b>', sk: 'TASK#{id}' },
          indexes: { byState: { pk: '{state}', sk: '{state}#{due}' }, byDue: { local: true, sk: '{due}' } },
        });`,
      'workload.ts': "export default { calls: [{ call: 'Task.create', perSecond: 100 }] };",
    });
    await run('generate');
  });
  afterAll(() => project.remove());

  test('explain reports keys, requests, amplification and advice', async () => {
    const [{ patterns, entities, advice }] = JSON.parse((await run('explain', '--json')).output).tables;
    expect(patterns[0]).toMatchObject({
      keyCondition: "pk = 'TASKS|<b>' AND begins_with(sk, 'TASK#')",
      example: { sk: 'TASK#id-1' },
      requests: 1,
    });
    expect(entities[0]).toMatchObject({ amplification: 3, updatesThatRead: ['state', 'due'] });
    expect(new Set(advice.map(({ kind }) => kind))).toEqual(new Set(['hot-partition', 'projection', 'local-index']));
  });

  test("explain's Markdown has a diagram, and keeps a template as text", async () => {
    const { output } = await run('explain', '--markdown');
    expect(output).toContain('entityTask --> pattern1');
    expect(output).toContain('TASKS\\|\\<b\\>');
  });

  test('estimate fails over its budget', async () => {
    expect(await run('estimate', '--budget', '500')).toMatchObject({
      code: 0,
      output: expect.stringContaining('492.75'),
    });
    expect(await run('estimate', '--item-size', '2.5 KB', '--writes', '100', '--budget', '490')).toMatchObject({
      code: 1,
      output: expect.stringContaining('492.75 USD, which is over'),
    });
  });
});
