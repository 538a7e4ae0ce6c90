import { pipeline, Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { createGunzip } from 'node:zlib';
import { invalidInput } from '../../errors.ts';
import { MAX_ROW_LENGTH, overlong } from './row.ts';

export type Bytes = AsyncIterable<Uint8Array>;
export type Text = AsyncIterable<string>;

const GZIP = '1f8b';
/** Each chunk is a trip to another thread, and by default has only 16 KB. */
const GUNZIP_OPTIONS = { chunkSize: 96 * 1024 };
const NOT_TEXT: Readonly<Record<string, string>> = {
  '504b0304': 'a spreadsheet or a zip archive. Save it as CSV',
  e00100ea: 'binary Ion. Convert it to Ion text',
  '28b52ffd': 'compressed with Zstandard. Decompress it, or use gzip',
};

/** Takes chunks that add up to `length`, or all that there are, and gives the whole source back as well. */
export async function peek<Chunk extends { length: number }>(
  source: AsyncIterable<Chunk>,
  length: number,
): Promise<{ head: Chunk[]; whole: AsyncIterable<Chunk> }> {
  const iterator = source[Symbol.asyncIterator]();
  const head: Chunk[] = [];
  for (let taken = 0; taken < length; ) {
    const { done, value } = await iterator.next();
    if (done) break;
    head.push(value);
    taken += value.length;
  }
  async function* whole(): AsyncGenerator<Chunk> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, whole: whole() };
}

function decoderOf(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw invalidInput('--encoding takes a name such as utf-8, utf-16le or windows-1252');
  }
}

/** A file's text, whether or not it is gzipped. Bytes that the encoding lacks are refused, never replaced. */
export async function* textOf(bytes: Bytes, encoding = 'utf-8'): AsyncGenerator<string> {
  const decoder = decoderOf(encoding);
  const { head, whole } = await peek(bytes, 4);
  const magic = Buffer.concat(head).toString('hex', 0, 4);
  if (NOT_TEXT[magic]) throw invalidInput(`The file is ${NOT_TEXT[magic]}`);
  // The pipeline hands any failure to its last stream, which throws it below.
  const plain = magic.startsWith(GZIP) ? pipeline(Readable.from(whole), createGunzip(GUNZIP_OPTIONS), () => {}) : whole;
  try {
    for await (const chunk of plain) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    if (code.startsWith('Z_')) throw invalidInput(`The gzip data is damaged: ${message}`, { cause });
    if (code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw cause;
    throw invalidInput(
      `The file is not ${decoder.encoding} text. Save it as UTF-8, or give its --encoding, such as windows-1252 or utf-16le`,
      { cause },
    );
  }
}

export interface Line {
  readonly line: number;
  readonly text: string;
}

/** The lines that are not blank. Unlike `readline`, it bounds a line's length and does not break at U+2028. */
export async function* linesOf(source: Text): AsyncGenerator<Line> {
  let line = 0;
  let open = '';
  for await (const chunk of source) {
    const pieces = chunk.split('\n');
    pieces[0] = open + pieces[0];
    open = pieces.pop() as string;
    for (const text of pieces) {
      line++;
      if (text.trim() !== '') yield { line, text };
    }
    if (open.length > MAX_ROW_LENGTH) throw overlong(line + 1);
  }
  if (open.trim() !== '') yield { line: line + 1, text: open };
}
