import type { IncomingMessage, ServerResponse } from 'node:http';
import { Writable } from 'node:stream';
import { formatOf } from '@keyweave/core/transfer/formats/index';
import { exportItems, type ImportResult, importItems } from '@keyweave/core/transfer/index';
import { namingFields } from '../advice.ts';
import { REPLY_LENGTH_DIGITS } from '../protocol.ts';
import type { Workspace } from '../workspace.ts';
import { replyTo } from './calls.ts';

/** The options in the URL, and a signal that stops the work when the page goes away. */
function optionsOf(url: URL, response: ServerResponse): object {
  const stop = new AbortController();
  response.once('close', () => stop.abort());
  return { ...JSON.parse(url.searchParams.get('options') ?? '{}'), signal: stop.signal };
}

export async function receiveImport(
  { db, engine }: Workspace,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<ImportResult> {
  try {
    const options = { format: formatOf(JSON.parse(url.searchParams.get('name') ?? '""')), ...optionsOf(url, response) };
    const result = await importItems(db ?? engine, request.iterator({ destroyOnReturn: false }), options);
    return { ...result, badRows: result.badRows.map((row) => ({ ...row, cause: namingFields(row.cause) })) };
  } finally {
    // A browser reads no reply until it has sent the whole file.
    request.resume();
  }
}

/** An export can fail after its first byte, too late for a status. So its outcome follows the file. */
export async function sendExport({ db, engine }: Workspace, url: URL, response: ServerResponse): Promise<void> {
  response.setHeader('content-type', 'application/octet-stream');
  const file = new Writable({ write: (chunk, _encoding, done) => response.write(chunk, done) });
  response.once('close', () => file.destroy());
  const reply = JSON.stringify(
    await replyTo(() => exportItems(db ?? engine, file, optionsOf(url, response)), namingFields),
  );
  response.end(reply + String(Buffer.byteLength(reply)).padStart(REPLY_LENGTH_DIGITS));
}
