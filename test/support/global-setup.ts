import { citusNodes } from './citus.ts';
import { DUMMY_AWS_ACCOUNT } from './dummy-aws.ts';
import { findServer, HOW_TO_PROVIDE_A_SERVER, type TestServer } from './find-server.ts';

declare global {
  /** Jest runs set-up and teardown in one process, but gives them no other way to share a value. */
  var keyweaveTestServer: TestServer | undefined;
}

export default async function globalSetup(): Promise<void> {
  if (!process.env.KEYWEAVE_TEST_AWS) hideAwsAccount();
  // Commands and examples would write to the database that the developer's app uses.
  delete process.env.KEYWEAVE_DATABASE_URL;

  const server = await findServer();
  globalThis.keyweaveTestServer = server;
  if (server) {
    process.env.KEYWEAVE_TEST_DATABASE_URL = server.url;
    console.error(`\nPostgreSQL server: ${server.origin}`);
    const hasWorkers = (await citusNodes(server.url)).length > 2;
    process.env.KEYWEAVE_TEST_ON_CITUS = hasWorkers ? '1' : '';
    if (!hasWorkers) console.error('Skipping the tests of Citus: this server is not a coordinator with two workers.');
  } else if (process.env.CI) {
    throw new Error(`CI never skips the tests that need a PostgreSQL server. ${HOW_TO_PROVIDE_A_SERVER}`);
  } else {
    console.error(`\nSkipping every test that needs a PostgreSQL server: none was found. ${HOW_TO_PROVIDE_A_SERVER}`);
  }
}

/** Nothing that a test starts may reach the developer's own account. */
function hideAwsAccount(): void {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
  Object.assign(process.env, DUMMY_AWS_ACCOUNT);
}
