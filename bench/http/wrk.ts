import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { pathFromRoot } from '../processes.ts';
import { CONNECTIONS } from './workloads.ts';

export interface Load {
  answered: number;
  perSecond: number;
  medianMicroseconds: number;
}

/** Sends the bodies in `file` as fast as they are answered. Any refusal or broken connection fails the run. */
export async function runLoad(
  url: string,
  operation: string,
  file: string,
  seconds: number,
  connections = CONNECTIONS,
): Promise<Load> {
  const script = pathFromRoot('bench/http/requests.lua');
  const args = ['-t1', `-c${connections}`, `-d${seconds}s`, '-s', script, url, '--', file, operation];
  const { stdout } = await promisify(execFile)('wrk', args).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new Error('This part needs wrk: apt-get install wrk, or brew install wrk.') : error;
  });
  const { answered, microseconds, medianMicroseconds, failed } = JSON.parse(stdout.slice(stdout.lastIndexOf('{')));
  assert.equal(failed, 0, `${failed} ${operation} requests to ${url} failed.`);
  return { answered, perSecond: (answered / microseconds) * 1e6, medianMicroseconds };
}
