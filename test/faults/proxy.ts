import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** The messages with which the engine writes its changes and commits, held back on their way. */
export interface Commit {
  readonly near: Socket;
  readonly far: Socket;
  /** The messages before the one that binds `commit`. */
  readonly writes: Buffer;
  readonly rest: Buffer;
  /** Keeps replies from the engine, and resolves with the first. */
  interceptReply(): Promise<unknown>;
}

type Interference = (commit: Commit) => unknown;

/** Stands between the engine and PostgreSQL, and reads enough of the protocol to know a commit. */
export class CommitProxy {
  /** The socket file that new connections go to. */
  target: string;
  /** While set, it gets each commit of item writes in place of the server. */
  interference: Interference | undefined;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (near) => this.#join(near));

  constructor(target: string) {
    this.target = target;
  }

  /** Gives the URL for the engine. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `postgres://postgres@127.0.0.1:${(this.#server.address() as AddressInfo).port}/postgres`;
  }

  cutAll(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  close(): Promise<unknown> {
    this.cutAll();
    return once(this.#server.close(), 'close');
  }

  #join(near: Socket): void {
    const far = connect(this.target);
    let isIntercepted = false;
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      this.#sockets.add(from);
      from.on('error', () => {}).on('close', () => this.#sockets.delete(from) && (isIntercepted || to.end()));
    }
    far.on('data', (bytes) => isIntercepted || near.write(bytes));
    const interceptReply = (): Promise<unknown> => {
      isIntercepted = true;
      return new Promise((resolve) => far.once('data', resolve).once('close', resolve));
    };
    near.on(
      'data',
      roundTripReader((bytes, commitAt) => {
        if (commitAt === undefined || this.interference === undefined) far.write(bytes);
        else
          this.interference({
            near,
            far,
            writes: bytes.subarray(0, commitAt),
            rest: bytes.subarray(commitAt),
            interceptReply,
          });
      }),
    );
  }
}

/** Takes a client's bytes, and calls back with whole round trips. `commitAt` is set for one that writes items and commits. */
function roundTripReader(onRoundTrip: (bytes: Buffer, commitAt: number | undefined) => void): (chunk: Buffer) => void {
  const texts = new Map<string | undefined, string | undefined>();
  let unsent = Buffer.alloc(0);
  let offset = 0;
  let writesItems = false;
  let commitAt: number | undefined;
  return (chunk) => {
    unsent = Buffer.concat([unsent, chunk]);
    while (offset + 5 <= unsent.length) {
      const type = String.fromCharCode(unsent.readUInt8(offset));
      // The start-up message has no type: it begins with its length, whose first byte is zero.
      const end = offset + (type === '\0' ? unsent.readUInt32BE(offset) : 1 + unsent.readUInt32BE(offset + 1));
      if (end > unsent.length) return;
      const [first, second] = unsent.toString('latin1', offset + 5, Math.min(end, offset + 200)).split('\0', 2);
      if (type === 'P') texts.set(first, second);
      if (type === 'B' && texts.get(second)?.includes('insert into keyweave.items')) writesItems = true;
      if (type === 'B' && texts.get(second) === 'commit' && writesItems) commitAt = offset;
      offset = end;
      if ('PBEC'.includes(type)) continue;
      onRoundTrip(unsent.subarray(0, end), commitAt);
      unsent = unsent.subarray(end);
      offset = 0;
      writesItems = false;
      commitAt = undefined;
    }
  };
}
