/** Ends a command, which has already said why, with an exit code of its own. */
export class ExitStatus extends Error {
  constructor(readonly status: number) {
    super(`Exit code ${status}`);
  }
}
