import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';
import { ServiceError } from '@keyweave/core/engine/service-error';
import { KeyweaveError } from '@keyweave/core/errors';

const LOOPBACK_HOST_HEADER = /^(?:127(?:\.\d{1,3}){3}|localhost|\[::1\])(?::\d+)?$/i;

/** The address to listen on without access keys, which no other machine may reach. */
export function loopbackAddress(host: string): string {
  if (host === 'localhost') return '127.0.0.1';
  if (host === '::1' || (isIPv4(host) && host.startsWith('127.'))) return host;
  throw new KeyweaveError(
    'InvalidConfig',
    `Cannot listen on "${host}" without access keys: anyone who reached it could read and change every table. Configure keys, or use 127.0.0.1 or ::1.`,
  );
}

/**
 * Keeps out web pages, which can reach loopback through the user's browser. A browser names the page in `Origin`,
 * and a site whose DNS was pointed at this machine still names itself in `Host`.
 */
export function checkLocalCaller({ host, origin }: IncomingHttpHeaders): void {
  if (origin !== undefined) throw new ServiceError('AccessDeniedException', 'Requests from web pages are not accepted');
  if (host === undefined || !LOOPBACK_HOST_HEADER.test(host)) {
    throw new ServiceError('AccessDeniedException', 'The Host header must name a loopback address, such as 127.0.0.1');
  }
}
