import { mkdirSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToOwner, listenAsOwner, withdrawAddress } from './owner-socket.ts';

test('an owner that could not write its address, as on a full disk, is reached once it can', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'keyweave-owner-'));
  const obstacle = join(dataDir, 'owner.json');
  mkdirSync(obstacle);
  await listenAsOwner(dataDir, (guest) => guest.end('welcome'));
  await expect(connectToOwner(dataDir)).rejects.toThrow('EISDIR');
  rmdirSync(obstacle);
  let greeting: unknown;
  while (!greeting) greeting = await connectToOwner(dataDir).then(text, () => sleep(20));
  expect(greeting).toBe('welcome');
  withdrawAddress(dataDir);
  rmSync(dataDir, { recursive: true });
});
