export { explain } from './explain/explain.ts';
export { loadConfig, type Project } from './project/config.ts';
export { estimateProject } from './project/estimate-project.ts';
export { compileProject, type GenerateResult, generate } from './project/generate.ts';
export { offlineSession } from './project/offline-session.ts';
export { openClient } from './project/open-client.ts';
export { watch } from './project/watch.ts';
