// Lets a worker thread run worker.ts from source. The build puts the compiled worker.ts under this name instead.
import { createJiti } from 'jiti';

await createJiti(import.meta.url, {
  nativeModules: ['@electric-sql/pglite', 'fs-native-extensions'],
}).import('./worker.ts');
