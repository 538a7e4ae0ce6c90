// A token names its tenant and carries a secret. Only its hash is stored, so a copy of the table signs nobody in.
import { createHash, randomBytes } from 'node:crypto';

export function readToken(token: string): { tenantId: string; tokenHash: string } | undefined {
  const tenantId = /^([\w-]{1,64})\.[\w-]+$/.exec(token)?.[1];
  return tenantId ? { tenantId, tokenHash: hash(token) } : undefined;
}

export function newToken(tenantId: string): { token: string; tokenHash: string } {
  const token = `${tenantId}.${randomBytes(24).toString('base64url')}`;
  return { token, tokenHash: hash(token) };
}

function hash(token: string): string {
  return createHash('sha256').update(token).digest('base64url');
}
