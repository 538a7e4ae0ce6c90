// The service. Each handler gets a client for the caller's tenant, so none can reach another tenant's items.
import { randomUUID } from 'node:crypto';
import { gt, KeyweaveError } from 'keyweave';
import * as z from 'zod';
import type { Db, Member, TenantDb } from './db.gen.js';
import { type Call, HttpError, type Routes } from './http.js';
import { newToken, readToken } from './tokens.js';

export const DAY = 24 * 60 * 60 * 1000;
const SEATS = 2;

// These say which fields a caller may send. What the values must be is in the model, which checks every write.
const SignUp = z.strictObject({ name: z.string(), slug: z.string(), email: z.string() });
const Invite = z.strictObject({ email: z.string() });
const NewTask = z.strictObject({ title: z.string(), assigneeId: z.string().optional() });
const TaskEdit = z.strictObject({
  version: z.int(),
  title: z.string().optional(),
  status: z.enum(['open', 'done']).optional(),
});
const Paging = z.object({ limit: z.coerce.number().int().min(1).max(100).default(20), cursor: z.string().optional() });

export function routes(root: Db, now: () => number): Routes {
  const inDays = (days: number): Date => new Date(now() + days * DAY);
  const refused = (): HttpError => new HttpError(401, 'Unauthorized', 'The token is unknown, used or expired');

  function signedIn(handle: (db: TenantDb, call: Call, caller: Member) => Promise<object>): Routes[string] {
    return async (call) => {
      const key = readToken(call.token);
      // An expired session is absent, so there is no date to compare here.
      const session = key && (await root.Session.get(key, { include: ['member'], consistent: true }));
      if (!session?.member) throw refused();
      return handle(root.tenant(session.tenantId), call, session.member);
    };
  }

  return {
    async 'POST /workspaces'({ body }) {
      const { email, ...workspace } = SignUp.parse(body);
      const [tenantId, memberId] = [randomUUID(), randomUUID()];
      const { token, tokenHash } = newToken(tenantId);
      await root.tenant(tenantId).transact((tx) => {
        tx.Workspace.create({ ...workspace, freeSeats: SEATS });
        tx.Member.create({ memberId, email, role: 'owner' });
        tx.Session.create({ tokenHash, memberId, expiresAt: inDays(30) });
      });
      return { memberId, token };
    },

    'GET /team': signedIn(async (db) => {
      const { Workspace, Member } = await db.Team().consistent().all();
      return { ...Workspace[0], members: Member };
    }),

    'POST /invitations': signedIn(async (db, { body }, caller) => {
      if (caller.role !== 'owner') throw new HttpError(403, 'Forbidden', 'Only an owner can invite');
      const { token, tokenHash } = newToken(caller.tenantId);
      await db.Invitation.create({ ...Invite.parse(body), tokenHash, expiresAt: inDays(7) });
      return { token };
    }),

    // The caller's token is an invitation. It is spent, and a seat is taken, only if the member is added.
    async 'POST /members'(call) {
      const key = readToken(call.token);
      const invitation = key && (await root.Invitation.get(key, { consistent: true }));
      if (!invitation) throw refused();
      const { tenantId, email } = invitation;
      const memberId = randomUUID();
      const { token, tokenHash } = newToken(tenantId);
      try {
        await root.tenant(tenantId).transact((tx) => {
          tx.Invitation.delete(invitation, { if: { email } });
          tx.Workspace.update({}, { add: { freeSeats: -1 }, if: { freeSeats: gt(0) } });
          tx.Member.create({ memberId, email, role: 'member' });
          tx.Session.create({ tokenHash, memberId, expiresAt: inDays(30) });
        });
      } catch (error) {
        if (!(error instanceof KeyweaveError)) throw error;
        if (error.code === 'NotFound' && error.details.entity === 'Invitation') throw refused();
        if (error.code === 'ConditionFailed' && error.details.entity === 'Workspace')
          throw new HttpError(402, 'NoSeats', 'The plan has no free seat');
        throw error;
      }
      return { memberId, token };
    },

    'POST /tasks': signedIn(async (db, { body }) => {
      const task = NewTask.parse(body);
      if (task.assigneeId !== undefined && !(await db.Member.get({ memberId: task.assigneeId }, { consistent: true })))
        throw new HttpError(400, 'InvalidInput', 'The assignee is not a member');
      return db.Task.create(task);
    }),

    'GET /tasks': signedIn((db, { query }) =>
      db.Task.query()
        .include('assignee')
        .consistent()
        .page(Paging.parse(Object.fromEntries(query))),
    ),

    'GET /todo': signedIn((db, { query }, caller) =>
      db.Task.todo({ assigneeId: caller.memberId }).page(Paging.parse(Object.fromEntries(query))),
    ),

    'GET /tasks/:id': signedIn(async (db, { id }) => {
      const task = await db.Task.get({ taskId: id }, { include: ['assignee'], consistent: true });
      if (!task) throw new HttpError(404, 'NotFound', 'There is no such task');
      return task;
    }),

    'PATCH /tasks/:id': signedIn((db, { id, body }) => {
      const { version, ...set } = TaskEdit.parse(body);
      return db.Task.update({ taskId: id }, { set, if: { version } });
    }),
  };
}
