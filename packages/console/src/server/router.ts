import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { namingFields } from '../advice.ts';
import type { Reply } from '../protocol.ts';
import type { Workspace } from '../workspace.ts';
import { readAssets } from './assets.ts';
import { call, replyTo } from './calls.ts';
import { type Gate, isFromOwnPage } from './gate.ts';
import { receiveImport, sendExport } from './transfer.ts';

const HEADERS = new Map([
  [
    'content-security-policy',
    // The editor writes its styles into the page.
    "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);

function send(response: ServerResponse, status: number, reply: Reply<unknown>): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
}

function refuse(response: ServerResponse, status: number, code: string, message: string): void {
  send(response, status, { failure: { code, message } });
}

/** The pages are the same for everyone and need no token, so that a bookmark loads. All data is under /api/. */
export function router(workspace: Workspace, gate: Gate): RequestListener {
  const assets = readAssets();

  async function answerCall(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const name = url.pathname.slice('/api/'.length);
    if (name === 'redeem' && gate.redeems(request)) return send(response, 200, { output: gate.token });
    if (!gate.admits(request))
      return refuse(response, 401, 'SignedOut', 'Open the link that the command printed. Each launch has its own.');
    if (name === 'export') return sendExport(workspace, url, response);
    if (name === 'import')
      return send(response, 200, await replyTo(() => receiveImport(workspace, url, request, response), namingFields));
    send(response, 200, await replyTo(() => call(workspace, name, request)));
  }

  return (request, response) => {
    response.setHeaders(HEADERS);
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    if (!url || !isFromOwnPage(request))
      return refuse(response, 403, 'AccessDenied', 'The console answers only its own pages, on 127.0.0.1 or localhost');
    if (url.pathname.startsWith('/api/'))
      return void answerCall(url, request, response).catch(() => response.destroy());
    const asset = assets.get(url.pathname.startsWith('/assets/') ? url.pathname : '/assets/index.html');
    if (!asset) return refuse(response, 404, 'NotFound', 'There is no such file');
    response.writeHead(200, { 'content-type': asset.type }).end(asset.body);
  };
}
