import { KeyweaveError } from '@keyweave/core/errors';

/** Credentials that the server accepts. A client uses them as it would AWS's. */
export interface AccessKey {
  accessKeyId: string;
  secretAccessKey: string;
  /** `read-only` allows reads and PartiQL selects, and nothing that changes an item or a table. */
  access: 'read-write' | 'read-only';
}

const KEY_ID = /^[\w.-]{1,128}$/;
// Whoever sees one signed request can test guesses at the secret offline.
const MIN_SECRET_LENGTH = 16;

/** Reads `id:secret:access` entries, set apart by commas or white space. A line that starts with `#` is a comment. */
export function parseAccessKeys(text: string): AccessKey[] {
  const entries = text.replace(/^\s*#.*$/gm, '').match(/[^\s,]+/g) ?? [];
  return entries.map((entry, position) => {
    const [accessKeyId, secretAccessKey, access, ...rest] = entry.split(':');
    if (access === undefined || rest.length > 0) refuse(position, 'is not id:secret:read-write or id:secret:read-only');
    return { accessKeyId, secretAccessKey, access } as AccessKey;
  });
}

export function keysById(keys: readonly AccessKey[] | undefined): Map<string, AccessKey> {
  // An unset variable must not open the server to everyone.
  if (!keys?.length)
    throw new KeyweaveError('InvalidConfig', 'Access keys are configured, but there is none in the list.');
  const byId = new Map<string, AccessKey>();
  for (const [position, key] of keys.entries()) {
    if (!KEY_ID.test(key.accessKeyId ?? '')) refuse(position, 'needs an id of letters, digits, _, . and -');
    if (byId.has(key.accessKeyId)) refuse(position, 'has the id of an earlier one');
    if (!(key.secretAccessKey?.length >= MIN_SECRET_LENGTH)) {
      refuse(position, `needs a secret of at least ${MIN_SECRET_LENGTH} characters`);
    }
    if (key.access !== 'read-write' && key.access !== 'read-only') refuse(position, 'must be read-write or read-only');
    byId.set(key.accessKeyId, { ...key });
  }
  return byId;
}

// In a mistyped entry any part may be the secret, so a key goes by its place.
function refuse(position: number, fault: string): never {
  throw new KeyweaveError('InvalidConfig', `Access key number ${position + 1} ${fault}.`);
}
