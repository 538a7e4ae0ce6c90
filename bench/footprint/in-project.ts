import { Project, tool } from '../../test/support/project.ts';
import type { Files } from './apps.ts';

/** Works on an application in a folder of its own, with the built package and, for Keyweave's, a generated client. */
export async function inProject<Result>(files: Files, work: (project: Project) => Promise<Result>): Promise<Result> {
  const project = new Project().link('electrodb', 'dynamodb-onetable');
  try {
    project.write({ 'package.json': '{ "type": "module" }', ...files });
    if (files['model.ts']?.includes('defineTable')) await project.run(tool('keyweave', 'generate'));
    return await work(project);
  } finally {
    await project.remove();
  }
}
