import { type PGlite, protocol } from '@electric-sql/pglite';
import { transferable } from './messages.ts';

const SYNC = 0x53;
const QUERY = 0x51;
const FLUSH = 0x48;
const TERMINATE = 0x58;
/** The start-up message has no type byte: it begins with its length, whose first byte is zero. */
const STARTUP = 0;

/** Feeds PGlite the bytes of one connection after another. PGlite takes a message cut short for a broken socket. */
export class Session {
  readonly #backend: PGlite;
  #unread: Uint8Array = new Uint8Array(0);
  #midRequest = false;

  constructor(backend: PGlite) {
    this.#backend = backend;
  }

  /** Whether other statements may run without the client noticing. */
  get idle(): boolean {
    return !this.#midRequest && !this.#backend.isInTransaction();
  }

  /** Runs the requests that these bytes complete, and returns PostgreSQL's replies. */
  async receive(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
    const input = this.#unread.length === 0 ? bytes : transferable([this.#unread, bytes]);
    const view = new DataView(input.buffer, input.byteOffset, input.length);
    const replies: Uint8Array[] = [];
    let requestStart = 0;
    let offset = 0;
    while (offset + 5 <= input.length) {
      const type = view.getUint8(offset);
      offset += type === STARTUP ? view.getUint32(offset) : 1 + view.getUint32(offset + 1);
      if (offset > input.length) break;
      if (type === SYNC || type === QUERY || type === FLUSH || type === STARTUP) {
        await this.#run(input.subarray(requestStart, offset), replies);
        this.#midRequest = type === FLUSH;
        requestStart = offset;
      } else if (type === TERMINATE) {
        requestStart = offset;
      }
    }
    this.#unread = input.subarray(requestStart);
    return transferable(replies);
  }

  forgetUnread(): void {
    this.#unread = new Uint8Array(0);
  }

  /** Prepared statements stay, as other openers use them: a name is the hash of its text. */
  async rollBack(): Promise<void> {
    const { query, sync } = protocol.serialize;
    // Sync would commit a request left half done, so roll back first; but after an error only Sync is heard.
    for (const message of [query('ROLLBACK'), sync(), query('ROLLBACK')]) {
      await this.#run(message, []);
    }
    this.#midRequest = false;
  }

  // The streaming call is the one that does not also parse, and keep, every reply.
  #run(request: Uint8Array, replies: Uint8Array[]): Promise<void> {
    return this.#backend.execProtocolRawStream(request, {
      syncToFs: false,
      onRawData: (reply) => replies.push(reply.slice()),
    });
  }
}
