import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** A way to the test's own database that can be cut. */
export async function cableTo(databaseUrl) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let state = 'joined';
  const server = createServer((near) => {
    if (state === 'cut') return void near.destroy();
    const far = connect(Number(port || 5432), hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on('error', () => {}).on('close', () => sockets.delete(from) && to.destroy());
      from.pipe(to);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => {
    state = 'cut';
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${server.address().port}` }).href,
    cut,
    join() {
      state = 'joined';
    },
    close() {
      cut();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
