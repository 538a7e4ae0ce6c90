import { ROLES, type Role } from '@keyweave/codegen/infra/iam';
import {
  INFRA_FORMATS,
  type InfraFormat,
  type InfraOptions,
  infrastructure,
} from '@keyweave/codegen/infra/infrastructure';
import { Argument, type Command, Option } from 'commander';
import { type ConfigFlags, configOption, loadProject } from '../project.ts';

interface Flags extends ConfigFlags, InfraOptions {
  for?: Role[];
}

export function define(command: Command): void {
  command
    .addArgument(new Argument('<format>', 'what to print').choices(INFRA_FORMATS))
    .option('--table <name>', "only this table (default: all of the model's)")
    .addOption(new Option('--for <roles...>', 'with iam: what the policy is for (default: app)').choices(ROLES))
    .option('--region <name>', 'with iam: the Region of the tables (default: any)')
    .option('--account <id>', 'with iam: the account that owns them (default: any)')
    .addOption(configOption())
    .action(async (format: InfraFormat, flags: Flags) => {
      const { text, notes } = await infrastructure(await loadProject(flags), format, { ...flags, roles: flags.for });
      process.stdout.write(text);
      for (const note of notes) console.error(note);
    });
}
