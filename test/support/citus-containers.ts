import type { TestServer } from './find-server.ts';
import { sql } from './sql.ts';

const WORKERS = ['worker1', 'worker2'];

/** A coordinator and two workers, on a network of their own. The image creates the extension in its first database. */
export async function startCitusContainers(image: string): Promise<TestServer> {
  const { Network } = await import('testcontainers');
  const { PostgreSqlContainer } = await import('@testcontainers/postgresql');
  const network = await new Network().start();
  const password = crypto.randomUUID();
  const start = (name: string) =>
    new PostgreSqlContainer(image)
      .withNetwork(network)
      .withNetworkAliases(name)
      .withPassword(password)
      // With this the nodes log in to one another.
      .withEnvironment({ PGPASSWORD: password })
      .start();
  const containers = await Promise.all([start('coordinator'), ...WORKERS.map(start)]);
  const url = containers[0].getConnectionUri();
  await sql(url, "select citus_set_coordinator_host('coordinator', 5432)");
  for (const worker of WORKERS) await sql(url, 'select citus_add_node($1, 5432)', [worker]);
  return {
    url,
    origin: `three ${image} containers`,
    async stop() {
      await Promise.all(containers.map((container) => container.stop()));
      await network.stop();
    },
  };
}
