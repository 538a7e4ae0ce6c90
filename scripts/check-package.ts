// Runs publint and arethetypeswrong on the built package.
import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'keyweave-pack-'));
try {
  const name = execSync(`npm pack --ignore-scripts --silent --pack-destination "${folder}"`, { encoding: 'utf8' });
  const tarball = join(folder, name.trim());
  execSync(`publint run --strict "${tarball}"`, { stdio: 'inherit' });
  execSync(`attw --no-definitely-typed "${tarball}"`, { stdio: 'inherit' });
} finally {
  rmSync(folder, { recursive: true });
}
