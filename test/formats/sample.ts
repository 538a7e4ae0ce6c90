// What each release stores as its sample. Add to it freely: earlier samples must keep opening, so never change what is here.
import { defineTable } from 'keyweave';
import { testClock } from 'keyweave/testing';
import * as z from 'zod';

export const BACKUP_KEY = 'the key of the sample backup';
export const DB_OPTIONS = { encryptionKeys: ['the key of the sample field'] };
/** The clock stands still, so that no stream record or recovery period runs out. */
export const engineOptions = () => ({ masterKeys: ['ab'.repeat(32)], clock: testClock() });

export const ledger = defineTable('ledger', { stream: true, backups: true, encryption: 'aws-managed' });

export const Entry = ledger.entity('Entry', {
  schema: z.object({
    account: z.string(),
    bookedAt: z.date(),
    serial: z.bigint(),
    amount: z.number(),
    reference: z.string(),
    memo: z.string(),
    scan: z.instanceof(Uint8Array),
    tags: z.set(z.string()),
  }),
  key: { pk: 'ACCOUNT#{account}', sk: '{bookedAt}#{serial}' },
  indexes: {
    byAmount: { local: true, sk: '{amount}' },
    byReference: { pk: 'ENTRIES', sk: '{reference}', shards: 4 },
  },
  unique: ['reference'],
  encrypted: ['memo'],
});

export const account = 'café #1';

/** In the order of every one of their keys. */
export const ENTRIES = [-1e21, -0.5, 0, 1e-7, 142.23].map((amount, position) => ({
  account,
  bookedAt: new Date(Date.UTC(1968 + position, 0, 1)),
  serial: BigInt(position - 2) * 10n ** 20n,
  amount,
  reference: ['a', 'a b', 'a#b', 'é', '😀'][position],
  memo: `memo ${position}\0`,
  scan: Uint8Array.of(0, position, 255),
  tags: new Set(['tag']),
}));
