#!/usr/bin/env node
import { CommanderError } from 'commander';
import { ExitStatus } from './exit-status.ts';
import { printError } from './output.ts';
import { run } from './program.ts';

const FAILED = 1;
const MISUSED = 2;

try {
  await run(process.argv.slice(2));
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed its message, and ends --help and --version this way too.
    process.exitCode = error.exitCode === 0 ? 0 : MISUSED;
  } else if (error instanceof ExitStatus) {
    process.exitCode = error.status;
  } else {
    printError(error);
    process.exitCode = FAILED;
  }
}
