import { defineTable, uuidv7 } from 'keyweave';
import * as z from 'zod';

// Every partition key holds the tenant's id, which is what lets `db.tenant(id)` keep tenants apart.
export const tracker = defineTable('tracker', { tenant: 'tenantId' });

const tenantId = z.string();
const name = z.string().trim().min(1).max(200);
const email = z.email().toLowerCase();

export const Workspace = tracker.entity('Workspace', {
  schema: z.object({
    tenantId,
    name,
    slug: z
      .string()
      .toLowerCase()
      .regex(/^[a-z0-9-]{1,40}$/),
    /** How many more members the plan allows. */
    freeSeats: z.int().min(0),
  }),
  key: { pk: 'TENANT#{tenantId}', sk: 'WORKSPACE' },
  unique: ['slug'],
});

export const Member = tracker.entity('Member', {
  schema: z.object({ tenantId, memberId: z.string(), email, role: z.enum(['owner', 'member']) }),
  key: { pk: 'TENANT#{tenantId}', sk: 'MEMBER#{memberId}' },
  // One person can belong to many workspaces, but to each only once.
  unique: [['tenantId', 'email']],
});

export const Invitation = tracker.entity('Invitation', {
  schema: z.object({ tenantId, tokenHash: z.string(), email, expiresAt: z.date() }),
  key: { pk: 'INVITATION#{tenantId}#{tokenHash}', sk: 'INVITATION' },
  ttl: 'expiresAt',
});

export const Session = tracker.entity('Session', {
  schema: z.object({ tenantId, tokenHash: z.string(), memberId: z.string(), expiresAt: z.date() }),
  key: { pk: 'SESSION#{tenantId}#{tokenHash}', sk: 'SESSION' },
  ttl: 'expiresAt',
  relations: { member: { entity: 'Member', key: { tenantId: 'tenantId', memberId: 'memberId' } } },
});

export const Task = tracker.entity('Task', {
  schema: z.object({
    tenantId,
    taskId: uuidv7(),
    title: name,
    status: z.enum(['open', 'done']).default('open'),
    assigneeId: z.string().optional(),
  }),
  key: { pk: 'TASKS#{tenantId}', sk: 'TASK#{taskId}' },
  indexes: { todo: { pk: 'TODO#{tenantId}#{assigneeId}', sk: '{taskId}', when: { status: 'open' } } },
  version: 'version',
  relations: { assignee: { entity: 'Member', key: { tenantId: 'tenantId', memberId: 'assigneeId' } } },
});

export const Team = tracker.collection('Team', [Workspace, Member]);
