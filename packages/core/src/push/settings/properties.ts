import { type Setting, updateStep } from './setting.ts';

export const tableClass: Setting = {
  name: 'tableClass',
  steps(comparison) {
    const { TableClass } = comparison.table.plan.definition;
    if (!TableClass || TableClass === (comparison.live.TableClassSummary?.TableClass ?? 'STANDARD')) return [];
    return [updateStep(comparison, `change the class to ${comparison.options.tableClass}`, { TableClass })];
  },
};

export const deletionProtection: Setting = {
  name: 'deletionProtection',
  steps(comparison) {
    const wanted = comparison.options.deletionProtection;
    if (wanted === undefined || wanted === (comparison.live.DeletionProtectionEnabled ?? false)) return [];
    return [
      updateStep(comparison, `switch deletion protection ${wanted ? 'on' : 'off'}`, {
        DeletionProtectionEnabled: wanted,
      }),
    ];
  },
};

export const encryption: Setting = {
  name: 'encryption',
  steps(comparison) {
    const { options, live, table } = comparison;
    if (options.encryption === undefined) return [];
    const { SSESpecification = { Enabled: false } } = table.plan.definition;
    const { Status = 'DISABLED', KMSMasterKeyArn = '' } = live.SSEDescription ?? {};
    const key = typeof options.encryption === 'object' ? options.encryption.kmsKey : undefined;
    // DynamoDB names the key by its ARN, and only KMS could say which alias that has.
    const hasKey = key === undefined || key.includes('alias/') || KMSMasterKeyArn.endsWith(key);
    if (!Status.startsWith('DISABL') === SSESpecification.Enabled && hasKey) return [];
    // AWS then encrypts with a key of its own. The PostgreSQL engine has none.
    if (!SSESpecification.Enabled && live.TableArn?.split(':')[3] === 'local')
      return [updateStep(comparison, 'decrypt the table', { SSESpecification }, 'its encryption at rest')];
    return [updateStep(comparison, `encrypt with ${key ?? `the ${options.encryption} key`}`, { SSESpecification })];
  },
};
