import assert from 'node:assert/strict';
import { Project, tool } from '../../test/support/project.ts';
import { modelText } from '../migrate/compiler.ts';
import { figure, median, ratio, table } from '../report.ts';
import { inScope, type Scope } from '../scope.ts';
import { embeddedStarts } from './embedded.ts';

const ENTITIES = 5;
const ROUNDS = 3;
const LISTENING = /http:\/\/127\.0\.0\.1/;

/** Each with what it prints when it has done its work. Those that move data move one item. */
const COMMANDS: [line: string, done: RegExp][] = [
  ['--help', /Commands:/],
  ['generate', /db\.gen\.ts/],
  ['explain', /Entity0/],
  ['estimate --item-size 1KB --reads 10', /USD/],
  ['infra cloudformation', /AWS::DynamoDB/],
  ['push', /Pushing to/],
  ['diff', /./],
  ['migrate', /./],
  ['import ROUND.jsonl --entity Entity0', /1 row/],
  ['export - --format csv --entity Entity0', /example\.com/],
  ['backup ROUND.backup', /items/],
  ['restore ROUND.backup --table ROUND', /items/],
  ['pull --table app --out -', /defineTable/],
  ['console --no-open --port 0', LISTENING],
  ['serve --port 0', LISTENING],
];

async function timeCommands({ newDatabase, defer }: Scope, entities: number): Promise<number[]> {
  const project = new Project().link();
  defer(() => project.remove());
  project.write({ 'package.json': '{ "type": "module" }', 'model.ts': modelText(entities, 0) });
  const variables = { KEYWEAVE_DATABASE_URL: await newDatabase() };
  const samples = COMMANDS.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    const id = `round${round}`;
    const row = {
      tenantId: 't',
      id,
      email: `${id}@example.com`,
      at: new Date(),
      total: 1,
      tags: [],
      address: { city: 'c' },
    };
    project.write({ [`${id}.jsonl`]: JSON.stringify(row) });
    for (const [position, [line, done]] of COMMANDS.entries()) {
      const started = performance.now();
      const { child, waitFor, ended } = project.start(
        tool('keyweave', ...line.replaceAll('ROUND', id).split(' ')),
        variables,
      );
      await waitFor(done);
      if (done !== LISTENING) assert.equal((await ended).code, 0, `keyweave ${line} failed.`);
      samples[position]?.push(performance.now() - started);
      child.kill();
      await ended;
    }
  }
  return samples.map(median);
}

/** How long a person waits: for each command, and for the embedded engine's first answer. */
export function run(): Promise<string> {
  return inScope(async (scope) => {
    const [small, large] = [await timeCommands(scope, ENTITIES), await timeCommands(scope, 10 * ENTITIES)];
    const rows = COMMANDS.map(([line], position) => {
      const [usual = 0, tenfold = 0] = [small[position], large[position]];
      return [`\`${line.split(' ')[0]}\``, figure(usual), figure(tenfold), ratio(tenfold / usual)];
    });
    const header = ['Milliseconds', `${ENTITIES} entities`, `${10 * ENTITIES} entities`, 'Growth'];
    return `${table(header, rows)}\n\n${await embeddedStarts(scope)}`;
  });
}
