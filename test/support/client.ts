import { compile } from '@keyweave/codegen/compile';
import type { Lock } from '@keyweave/codegen/plan/lock';
import { transformSync } from '@swc/core';
import type { DbOptions, Engine } from 'keyweave';
import * as runtime from 'keyweave/runtime';

export interface GeneratedClient {
  readonly source: string;
  readonly lock: Lock;
  // biome-ignore lint/suspicious/noExplicitAny: the client's types exist only in its generated source
  createDb(engine: Engine, options?: DbOptions): any;
}

/** Compiles a model that a test built, and runs the generated source. Pass the last lock to evolve a model. */
export function generateClient(model: Record<string, unknown>, previous?: Lock): GeneratedClient {
  const { source, lock } = compile(model, previous, './model');
  const { code } = transformSync(source, {
    jsc: { target: 'es2023', parser: { syntax: 'typescript' } },
    module: { type: 'commonjs', noInterop: true },
  });
  const exports = {} as GeneratedClient;
  new Function('exports', 'require', code)(exports, (name: string) => (name === './model' ? model : runtime));
  return { source, lock, createDb: exports.createDb };
}
