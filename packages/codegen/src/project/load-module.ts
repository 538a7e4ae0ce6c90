import { createJiti } from 'jiti';

/** Runs a user's TypeScript afresh, and adds each of its source files to `sources`, also when it then throws. */
export async function loadModule(file: string, sources = new Set<string>()): Promise<Record<string, unknown>> {
  const transformer = createJiti(file);
  const jiti = createJiti(file, {
    moduleCache: false,
    fsCache: false,
    interopDefault: true,
    tsconfigPaths: true,
    transform(options) {
      if (options.filename) sources.add(options.filename);
      return { code: transformer.transform(options) };
    },
  });
  sources.add(file);
  return jiti.import(file);
}
