export { loadConfig, type Project } from './project/config.ts';
export { compileProject, type GenerateResult, generate } from './project/generate.ts';
export { openClient } from './project/open-client.ts';
export { watch } from './project/watch.ts';
