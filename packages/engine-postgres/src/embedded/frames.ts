import type { Socket } from 'node:net';
import { transferable } from './messages.ts';

const HEADER_BYTES = 4;

/** A frame is its length, and then its bytes. */
export function writeFrame(socket: Socket, bytes: Uint8Array): void {
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.writeUInt32BE(bytes.length);
  socket.cork();
  socket.write(header);
  socket.write(bytes);
  socket.uncork();
}

/** The frames that arrive whole, until the socket ends or breaks. */
export async function* readFrames(socket: Socket): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let needed = HEADER_BYTES;
  try {
    for await (const chunk of socket as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      buffered += chunk.length;
      while (buffered >= needed) {
        const bytes = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
        needed = HEADER_BYTES + bytes.readUInt32BE();
        chunks = [bytes];
        if (buffered < needed) break;
        yield transferable([bytes.subarray(HEADER_BYTES, needed)]);
        chunks = [bytes.subarray(needed)];
        buffered -= needed;
        needed = HEADER_BYTES;
      }
    }
  } catch {
    // The other process has gone, which its peer treats as it does an orderly end.
  }
}
