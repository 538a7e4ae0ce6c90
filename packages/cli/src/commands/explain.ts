import { compileProject, explain, offlineSession } from '@keyweave/codegen';
import { type Command, Option } from 'commander';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';
import { explanationMarkdown, explanationText } from '../reports/explanation.ts';

interface Flags extends ConfigFlags {
  json?: true;
  markdown?: true;
}

export function define(command: Command): void {
  command
    .option('--json', 'print JSON')
    .addOption(new Option('--markdown', 'print Markdown, with a diagram').conflicts('json'))
    .addOption(configOption())
    .action(async (flags: Flags) => {
      const project = await loadProject(flags);
      const tables = explain((await compileProject(project)).tables, await offlineSession(project));
      console.log(
        flags.json
          ? JSON.stringify({ tables }, undefined, 2)
          : (flags.markdown ? explanationMarkdown : explanationText)(tables),
      );
    });
}
