// Installs the dependencies when they are missing or older than the lock file. Plain JavaScript, as nothing is there yet.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its own record just before the lock file, so a little slack keeps a fresh install from looking stale.
const SLACK_MS = 5000;
if (changedAt('node_modules/.package-lock.json') + SLACK_MS < changedAt('package-lock.json')) {
  execSync('npm install --include=dev --no-audit --no-fund', { stdio: 'inherit' });
}
