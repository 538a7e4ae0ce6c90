import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { S3 } from '@aws-sdk/client-s3';

/** The path of SeaweedFS's `weed`, an independent S3 server. */
export const WEED = process.env.KEYWEAVE_TEST_WEED;

const HOST = '127.0.0.1';
const credentials = { accessKeyId: 'test', secretAccessKey: 'test-secret' };

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Starts a server on loopback that checks signatures, and waits until it has the bucket. */
export async function startSeaweed(Bucket: string) {
  const folder = await mkdtemp(join(tmpdir(), 'keyweave-s3-'));
  const keys = [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }];
  const identities = [{ name: 'test', credentials: keys, actions: ['Admin', 'Read', 'Write', 'List'] }];
  await writeFile(join(folder, 's3.json'), JSON.stringify({ identities }));
  const names = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await freePorts(names.length);
  const flags = {
    ...Object.fromEntries(names.map((name, position) => [name, ports[position]])),
    ip: HOST,
    'ip.bind': HOST,
    dir: folder,
    s3: true,
    's3.config': 's3.json',
    's3.port.iceberg': 0,
    's3.localSocket': join(folder, 's3.sock'),
    'filer.localSocket': join(folder, 'filer.sock'),
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 64,
    'volume.max': 32,
    'volume.minFreeSpace': 0,
  };
  const args = ['server', ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)];
  // It would take the AWS variables of the tests for keys of its own.
  const child = spawn(WEED as string, args, { cwd: folder, env: {}, stdio: 'ignore' });
  const options = { endpoint: `http://${HOST}:${ports[0]}`, region: 'us-east-1', forcePathStyle: true, credentials };
  const client = new S3(options);
  const stop = async () => {
    client.destroy();
    if (child.kill('SIGKILL')) await once(child, 'exit');
    await rm(folder, { recursive: true });
  };
  for (const deadline = Date.now() + 100_000; ; await sleep(100)) {
    try {
      await client.createBucket({ Bucket });
      return { options, client, stop };
    } catch (error) {
      if (child.exitCode === null && Date.now() < deadline) continue;
      await stop();
      throw error;
    }
  }
}
