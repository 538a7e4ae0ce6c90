import type { TransformOptions } from 'jiti';

/** What Sucrase would get wrong without failing: it drops namespaces, and does not hoist exported functions. */
const BEYOND_SUCRASE =
  /\brequire\(|\bimport\s*[.(]|\b(?:namespace|module)\s+[\w$.]+\s*\{|\bexport\s+(?:default\s+)?(?:async\s+)?function\b/;

/** Compiles a module for jiti, or gives nothing to leave it to jiti's own Babel. */
export type QuickTransform = (options: TransformOptions) => string | undefined;

/** Sucrase is many times as fast as Babel, which would take most of the time between saving a model and having its client. */
export async function loadQuickTransform(): Promise<QuickTransform> {
  const { transform } = await import('sucrase');
  return ({ source, ts, async }) => {
    if (!ts || BEYOND_SUCRASE.test(source)) return undefined;
    const { code } = transform(source, { transforms: ['typescript', 'imports'], disableESTransforms: true });
    // Under `require`, a package would be loaded a second time, as CommonJS.
    return async ? code.replace(/\brequire\(/g, 'await jitiImport(') : code;
  };
}
