// Starts the service on a loopback port, uses it as two customers would, and exits.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { exampleEngine } from '../engine.js';
import { createDb, type Member, type Task } from './db.gen.js';
import { httpServer } from './http.js';
import { DAY, routes } from './routes.js';

let daysLater = 0;
const now = (): number => Date.now() + daysLater * DAY;

// A real service reads its secret from its settings, so that cursors work on every instance and after a restart.
const db = createDb(await exampleEngine(), { cursorSecret: randomBytes(32), now });
await db.push();
const server = httpServer(routes(db, now)).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

type Login = { memberId: string; token: string };
type Tasks = { items: (Task & { assignee?: Member })[]; cursor?: string };

async function call<Reply>(request: string, token = '', body?: object): Promise<{ status: number; reply: Reply }> {
  const [method, path] = request.split(' ');
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(origin + path, { method, headers, body: JSON.stringify(body) });
  return { status: response.status, reply: (await response.json()) as Reply };
}

async function ok<Reply>(...request: Parameters<typeof call>): Promise<Reply> {
  const { status, reply } = await call<Reply>(...request);
  assert.equal(status, 200, JSON.stringify(reply));
  return reply;
}

async function refused(what: string, expected: number, ...request: Parameters<typeof call>): Promise<void> {
  const { status, reply } = await call<{ code: string; message: string }>(...request);
  console.log(`${what}: ${status} ${reply.code}. ${reply.message}`);
  assert.equal(status, expected);
}

const run = randomBytes(3).toString('hex'); // lets the example run again on the same database
const signUp = (name: string) => ({ name, slug: `${name}-${run}`, email: 'owner@example.com' });
const north = await ok<Login>('POST /workspaces', '', signUp('North'));
const south = await ok<Login>('POST /workspaces', '', signUp('South'));
await refused('A slug that is taken', 409, 'POST /workspaces', '', signUp('NORTH'));

const invite = async (email: string): Promise<string> =>
  (await ok<Login>('POST /invitations', north.token, { email })).token;
await refused('An invitation to no address', 400, 'POST /invitations', north.token, { email: 'nobody' });
const invitation = await invite('designer@example.com');
const designer = await ok<Login>('POST /members', invitation);
await refused('An invitation used twice', 401, 'POST /members', invitation);
await refused('A member who joins twice', 409, 'POST /members', await invite('Designer@example.com'));

// Three people race for the last seat.
const invitations = await Promise.all(['a', 'b', 'c'].map((name) => invite(`${name}@example.com`)));
const race = await Promise.all(invitations.map((token) => call('POST /members', token)));
const statuses = race.map(({ status }) => status).sort();
const team = await ok<{ freeSeats: number; members: Member[] }>('GET /team', north.token);
console.log(
  `Three race for one seat: ${statuses.join(', ')}. ${team.members.length} members, ${team.freeSeats} seats free`,
);
assert.deepEqual(statuses, [200, 402, 402]);

const task = await ok<Task>('POST /tasks', north.token, { title: 'Draw the logo', assigneeId: designer.memberId });
await ok('POST /tasks', north.token, { title: 'Pick the colours', assigneeId: designer.memberId });
await ok('POST /tasks', north.token, { title: 'Write the plan' });
await ok('POST /tasks', south.token, { title: 'Rent an office' });

const first = await ok<Tasks>('GET /tasks?limit=2', north.token);
const second = await ok<Tasks>(`GET /tasks?limit=2&cursor=${first.cursor}`, north.token);
for (const [index, { items }] of [first, second].entries()) {
  const titles = items.map(({ title, assignee }) => `${title} (${assignee?.email ?? 'unassigned'})`);
  console.log(`Page ${index + 1}: ${titles.join(', ')}`);
}

const edit = `PATCH /tasks/${task.taskId}`;
await ok(edit, designer.token, { version: task.version, status: 'done' });
await refused('An edit of an old version', 412, edit, north.token, { version: task.version, title: 'Redraw the logo' });
console.log(`Still to do: ${(await ok<Tasks>('GET /todo', designer.token)).items.map(({ title }) => title)}`);

await refused("Reading another tenant's task", 404, `GET /tasks/${task.taskId}`, south.token);
await refused("Editing another tenant's task", 404, edit, south.token, { version: 2, title: 'Ours now' });
await refused("Another tenant's cursor", 400, `GET /tasks?cursor=${first.cursor}`, south.token);

const late = await invite('late@example.com');
daysLater = 8;
await refused('An invitation after 8 days', 401, 'POST /members', late);
daysLater = 31;
await refused('A session after 31 days', 401, 'GET /team', north.token);

server.close();
await db.close();
