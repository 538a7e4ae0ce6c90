import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

// The socket itself is elsewhere: a socket's path can have only some 100 bytes, and tools that copy or watch a project
// stumble over one.
const ADDRESS_FILE = 'owner.json';
const RETRY_MILLISECONDS = 500;
const IS_WINDOWS = process.platform === 'win32';

/**
 * For the holder of the directory's lock. Only the same user can connect. Where that cannot be arranged, as on a full disk,
 * it resolves all the same and keeps trying: until it succeeds, every other process is locked out.
 */
export async function listenAsOwner(dataDir: string, onGuest: (socket: Socket) => void): Promise<void> {
  await listen(dataDir, onGuest).catch(() => {
    setTimeout(listenAsOwner, RETRY_MILLISECONDS, dataDir, onGuest).unref();
  });
}

async function listen(dataDir: string, onGuest: (socket: Socket) => void): Promise<void> {
  withdrawAddress(dataDir);
  // mkdtemp makes a folder that only this user can enter.
  const address = IS_WINDOWS
    ? `\\\\?\\pipe\\keyweave-${randomUUID()}`
    : join(mkdtempSync(join(tmpdir(), 'keyweave-')), 'socket');
  try {
    writeFileSync(join(dataDir, ADDRESS_FILE), JSON.stringify({ address, directory: identityOf(dataDir) }), {
      mode: 0o600,
    });
    await once(createServer(onGuest).unref().listen(address), 'listening');
  } catch (error) {
    if (!IS_WINDOWS) rmdirSync(dirname(address));
    throw error;
  }
}

/** For the holder of the directory's lock: removes its own address, or that of an owner that was killed. */
export function withdrawAddress(dataDir: string): void {
  try {
    const address = readAddress(dataDir);
    if (statSync(address).isSocket()) rmSync(address);
    rmdirSync(dirname(address));
  } catch {
    // There was none, or it is not ours to remove.
  }
  rmSync(join(dataDir, ADDRESS_FILE), { force: true });
}

/** Rejects if no owner is listening. */
export async function connectToOwner(dataDir: string): Promise<Socket> {
  const socket = connect(readAddress(dataDir));
  await once(socket, 'connect');
  return socket;
}

function readAddress(dataDir: string): string {
  const file = join(dataDir, ADDRESS_FILE);
  const { address, directory }: { address: string; directory: string } = JSON.parse(readFileSync(file, 'utf8'));
  if (directory !== identityOf(dataDir)) throw new Error(`${file} was copied from another database`);
  // An address outlives an owner that was killed, and another user could later make a folder of that name.
  if (!IS_WINDOWS && statSync(dirname(address)).uid !== statSync(file).uid)
    throw new Error(`${address} is another user's`);
  return address;
}

function identityOf(dataDir: string): string {
  const { dev, ino } = statSync(dataDir, { bigint: true });
  return `${dev}:${ino}`;
}
