// Prints CI's closing line from jest's results. Usage: ci-summary.ts <jest.json> [failed step...]
import { existsSync, readFileSync } from 'node:fs';

const [resultsFile = '', ...failedSteps] = process.argv.slice(2);
const {
  numPassedTests: passed = 0,
  numFailedTests = 0,
  numRuntimeErrorTestSuites = 0,
  numPendingTests: skipped = 0,
}: Record<string, number> = existsSync(resultsFile) ? JSON.parse(readFileSync(resultsFile, 'utf8')) : {};

// A failed step counts once, unless it is jest and jest has counted its own failures.
const failedTests = numFailedTests + numRuntimeErrorTestSuites;
const failed = failedTests + failedSteps.filter((step) => step !== 'npm test' || failedTests === 0).length;

for (const step of failedSteps) console.log(`Failed: ${step}`);
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
