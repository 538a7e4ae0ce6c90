import { invalidInput, KeyweaveError } from '@keyweave/core/errors';
import type { PlannedTable } from '../plan/plan-table.ts';
import type { Project } from '../project/config.ts';
import { compileProject, generate } from '../project/generate.ts';
import { offlineSession } from '../project/offline-session.ts';
import { unwritableIndexes, workbenchModel } from '../workbench/write-workbench.ts';
import { cdkModule } from './cdk.ts';
import { cloudFormationTemplate } from './cloudformation.ts';
import { iamPolicy, type PolicyOptions } from './iam.ts';
import { type TableSpec, tableSpecs } from './table-spec.ts';
import { terraformModule } from './terraform.ts';

export const INFRA_FORMATS = ['cloudformation', 'cdk', 'terraform', 'create-table', 'iam', 'workbench'] as const;

export type InfraFormat = (typeof INFRA_FORMATS)[number];

export interface InfraOptions extends PolicyOptions {
  /** One of the model's tables. The default is all of them. */
  readonly table?: string | undefined;
}

export interface Infrastructure {
  readonly text: string;
  /** What the format could not hold, a sentence each. */
  readonly notes: string[];
}

function json(value: object, leftOut: readonly string[] = [], remedy = ''): Infrastructure {
  const notes = leftOut.length > 0 ? [`This format has no place for ${leftOut.join(', ')}.${remedy}`] : [];
  return { text: `${JSON.stringify(value, undefined, 2)}\n`, notes };
}

function createTable([spec, ...others]: readonly TableSpec[]): Infrastructure {
  if (!spec || others.length > 0) throw invalidInput('CreateTable makes one table. Name it with --table');
  const leftOut = [
    spec.ttlAttribute !== undefined && 'TTL',
    !!spec.recoveryDays && 'point-in-time recovery',
    !!(spec.scaling.read ?? spec.scaling.write) && 'auto scaling',
    spec.replicas.length > 0 && 'replicas',
  ].filter((setting) => setting !== false);
  return json(spec.definition, leftOut, ' Run `keyweave push` once the table exists.');
}

function chosen(tables: readonly PlannedTable[], name: string | undefined, prefix: string): readonly PlannedTable[] {
  const found = tables.filter((table) => name === undefined || [table.name, prefix + table.name].includes(name));
  if (found.length > 0) return found;
  throw invalidInput(`The model has no table "${name}". It has ${tables.map((table) => table.name).join(', ')}`);
}

/** The project's tables in another tool's terms. It reaches no store. */
export async function infrastructure(
  project: Project,
  format: InfraFormat,
  options: InfraOptions = {},
): Promise<Infrastructure> {
  const { roles, region, account } = options;
  if (format !== 'iam' && (roles ?? region ?? account) !== undefined)
    throw invalidInput('--for, --region and --account go with `keyweave infra iam` only');
  const tables = chosen(await generatedTables(project), options.table, project.tablePrefix);
  const specs = tableSpecs(tables, project.tablePrefix);
  switch (format) {
    case 'cloudformation':
      return json(cloudFormationTemplate(specs));
    case 'cdk':
      return { text: cdkModule(specs), notes: [] };
    case 'terraform':
      return { text: terraformModule(specs), notes: [] };
    case 'create-table':
      return createTable(specs);
    case 'iam':
      return json(iamPolicy(specs, options));
    case 'workbench': {
      const leftOut = tables.flatMap(unwritableIndexes).map((name) => `the index ${name}`);
      return json(workbenchModel(tables, await offlineSession(project)), leftOut);
    }
  }
}

/** Indexes that the lock file has not pinned could move later, and a change that it refuses could replace a table. */
async function generatedTables(project: Project): Promise<readonly PlannedTable[]> {
  if ((await generate(project, { check: true })).changed.includes(project.lockFile))
    throw new KeyweaveError(
      'StaleClient',
      'The model has changed since the lock file was written. Run `keyweave generate`',
    );
  return (await compileProject(project)).tables;
}
