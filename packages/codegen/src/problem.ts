import { KeyweaveError } from '@keyweave/core/errors';

/** A place in the model: a declaration, and the path into its options. */
export interface Site {
  readonly kind: 'table' | 'entity' | 'collection';
  readonly name: string;
  readonly path: readonly string[];
}

export function within(site: Site, ...path: string[]): Site {
  return { ...site, path: [...site.path, ...path] };
}

/** One fault in a model, before its file and line are looked up. */
export class Problem extends Error {
  constructor(
    readonly site: Site,
    cause: string,
    readonly remedy: string,
  ) {
    super(cause);
  }
}

export function refuse(site: Site, cause: string, remedy: string): never {
  throw new Problem(site, cause, remedy);
}

/** Works on every input, so that one run reports a fault in each declaration rather than only the first. */
export function gather<Input, Output>(inputs: readonly Input[], work: (input: Input) => Output): Output[] {
  const problems: Problem[] = [];
  const outputs = inputs.flatMap((input) => {
    try {
      return [work(input)];
    } catch (error) {
      problems.push(...problemsIn(error));
      return [];
    }
  });
  if (problems.length > 0) throw new AggregateError(problems, problems.map(({ message }) => message).join('\n'));
  return outputs;
}

/** Throws again whatever is not a fault of the model. */
export function problemsIn(error: unknown): Problem[] {
  if (error instanceof Problem) return [error];
  if (error instanceof AggregateError) return error.errors.flatMap(problemsIn);
  throw error;
}

export function modelError(message: string, cause?: unknown): KeyweaveError {
  return new KeyweaveError('InvalidModel', message, { cause });
}

export function checkKnownOptions(site: Site, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    refuse(site, 'the options are not an object', `Give an object with any of: ${known.join(', ')}.`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined)
    refuse(within(site, unknown), `there is no option "${unknown}"`, `Use one of: ${known.join(', ')}.`);
}
