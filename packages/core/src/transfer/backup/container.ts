// A backup file is a signature, then frames of a 4-byte length and that many bytes, an empty frame, and the SHA-256 of
// all that. The first frame is plain JSON with the format's version. Each other is gzipped JSON, sealed if there is a key.
import { createHash, randomUUID } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { Keyring, type Secret } from '../../client/encryption.ts';
import { KeyweaveError } from '../../errors.ts';

const SIGNATURE = Buffer.from('Keyweave backup\n');
const FORMAT = 1;
const LENGTH_BYTES = 4;
const CHECKSUM_BYTES = 32;
/** A frame is one page of a Scan: 1 MB of items, which their JSON can take many times over. */
const MAX_FRAME_BYTES = 64 * 1024 * 1024;

const compress = promisify(gzip);
const decompress = promisify(gunzip);

interface Header {
  format: number;
  /** With its position, it ties each sealed frame to its place in this file. */
  id: string;
  encrypted: boolean;
}

function keyringFor(key: Secret | undefined): Keyring | undefined {
  return key === undefined ? undefined : new Keyring('A backup key', key);
}

export function damaged(cause: string): KeyweaveError {
  return new KeyweaveError('InvalidBackup', `The backup is damaged: ${cause}`);
}

function frame(payload: Buffer): Buffer {
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(payload.length);
  return Buffer.concat([length, payload]);
}

export async function* writeContainer(parts: AsyncIterable<unknown>, key: Secret | undefined): AsyncGenerator<Buffer> {
  const keyring = keyringFor(key);
  const header: Header = { format: FORMAT, id: randomUUID(), encrypted: keyring !== undefined };
  const checksum = createHash('sha256');
  function summed(bytes: Buffer): Buffer {
    checksum.update(bytes);
    return bytes;
  }
  yield summed(Buffer.concat([SIGNATURE, frame(Buffer.from(JSON.stringify(header)))]));
  let position = 0;
  for await (const part of parts) {
    const packed = await compress(JSON.stringify(part), { level: 3 });
    yield summed(frame(keyring?.seal(packed, `${header.id} ${position++}`) ?? packed));
  }
  yield summed(frame(Buffer.alloc(0)));
  yield checksum.digest();
}

/** The frames as stored. It throws after the last unless the checksum holds. */
async function* readFrames(file: FileHandle): AsyncGenerator<Buffer> {
  const { size } = await file.stat();
  const checksum = createHash('sha256');
  let offset = 0;
  async function take(length: number): Promise<Buffer> {
    if (offset + length > size || length > MAX_FRAME_BYTES) throw damaged('it ends early');
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, offset);
    offset += length;
    checksum.update(buffer);
    return buffer;
  }
  if (!SIGNATURE.equals(await take(Math.min(size, SIGNATURE.length))))
    throw new KeyweaveError('InvalidBackup', 'This is not a file that `keyweave backup` wrote');
  for (;;) {
    const length = (await take(LENGTH_BYTES)).readUInt32BE();
    if (length === 0) break;
    yield await take(length);
  }
  const digest = checksum.copy().digest();
  if (!digest.equals(await take(CHECKSUM_BYTES)) || offset !== size) throw damaged('its checksum does not match');
}

function parseHeader(bytes: Buffer): Header {
  let header: Header;
  try {
    header = { ...JSON.parse(bytes.toString()) };
  } catch {
    throw damaged('its header cannot be read');
  }
  if (header.format > FORMAT)
    throw new KeyweaveError('InvalidBackup', 'The backup was written by a newer Keyweave. Upgrade this one');
  return header;
}

/** Checks the whole file against its checksum, so that damage is never mistaken for a wrong key. */
export async function checkContainer(file: FileHandle): Promise<Header> {
  let header: Header | undefined;
  for await (const bytes of readFrames(file)) header ??= parseHeader(bytes);
  if (!header) throw damaged('it has no header');
  return header;
}

/** The parts that were written, from a file that `checkContainer` has passed. */
export async function* readContainer(
  file: FileHandle,
  header: Header,
  key: Secret | undefined,
): AsyncGenerator<unknown> {
  const keyring = header.encrypted ? keyringFor(key) : undefined;
  if (header.encrypted && !keyring)
    throw new KeyweaveError(
      'DecryptionFailed',
      'The backup is encrypted. Give its key with --key-file, or in KEYWEAVE_BACKUP_KEY',
    );
  let position = -1;
  for await (const bytes of readFrames(file)) {
    if (position++ < 0) continue;
    const packed = keyring ? keyring.openBytes(bytes, `${header.id} ${position - 1}`) : bytes;
    if (!packed && position === 1) throw new KeyweaveError('DecryptionFailed', 'This is not the key of this backup');
    if (!packed) throw damaged('a part of it has been changed');
    yield await decompress(packed, { maxOutputLength: MAX_FRAME_BYTES })
      .then((json): unknown => JSON.parse(json.toString()))
      .catch(() => Promise.reject(damaged('a part of it cannot be read')));
  }
}
