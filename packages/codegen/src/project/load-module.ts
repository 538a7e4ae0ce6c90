import { createJiti } from 'jiti';
import type { QuickTransform } from './quick-transform.ts';

/** Compiling a file takes longer than anything else in `generate --watch`, so only an edited one is compiled again. */
const compiled = new Map<string, { source: string; code: string }>();

/** Runs a user's TypeScript afresh, and adds each of its source files to `sources`, also when it then throws. */
export async function loadModule(
  file: string,
  sources = new Set<string>(),
  quick?: QuickTransform,
): Promise<Record<string, unknown>> {
  const transformer = createJiti(file);
  const jiti = createJiti(file, {
    moduleCache: false,
    fsCache: false,
    interopDefault: true,
    tsconfigPaths: true,
    transform(options) {
      if (options.filename) sources.add(options.filename);
      const id = `${options.async} ${options.filename}`;
      const known = compiled.get(id);
      if (known?.source === options.source) return { code: known.code };
      const quickCode = quick?.(options);
      if (quickCode !== undefined) return { code: quickCode };
      const code = transformer.transform(options);
      compiled.set(id, { source: options.source, code });
      return { code };
    },
  });
  sources.add(file);
  return jiti.import(file);
}
