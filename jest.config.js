export default {
  testMatch: ['<rootDir>/{packages,test}/**/*.test.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023', parser: { syntax: 'typescript' } } }] },
  moduleNameMapper: {
    '^keyweave$': '<rootDir>/packages/core/src/index.ts',
    '^keyweave/runtime$': '<rootDir>/packages/core/src/runtime.ts',
    '^keyweave/aws$': '<rootDir>/packages/core/src/aws/index.ts',
    '^keyweave/postgres$': '<rootDir>/packages/engine-postgres/src/index.ts',
    '^keyweave/triggers$': '<rootDir>/packages/core/src/triggers/index.ts',
    '^keyweave/transfer$': '<rootDir>/packages/core/src/transfer/index.ts',
    '^keyweave/testing$': '<rootDir>/packages/engine-postgres/src/testing/index.ts',
    '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts'],
  },
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  globalTeardown: '<rootDir>/test/support/global-teardown.ts',
  maxConcurrency: 2,
  // Most suites start processes of their own, and all share one PostgreSQL server's connections.
  maxWorkers: 2,
  workerIdleMemoryLimit: '1500MB',
  testTimeout: 300_000,
};
