import { isPlainObject } from '@keyweave/core/codecs/containers';
import { type AutoScaling, MAX_RECOVERY_DAYS, type TableSettings } from '@keyweave/core/model/table-settings';
import { refuse, type Site, within } from '../problem.ts';

const MAX_TAGS = 50;

function isWhole(value: unknown, least = 1, most = Number.MAX_SAFE_INTEGER): boolean {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
}

function hasOnly(value: unknown, names: readonly string[]): value is Record<string, unknown> {
  return isPlainObject(value) && Object.keys(value).every((name) => names.includes(name));
}

function isCapacity(value: unknown): boolean {
  if (!hasOnly(value, ['min', 'max', 'target'])) return isWhole(value);
  const { min, max, target } = value as unknown as AutoScaling;
  return isWhole(min) && isWhole(max, min) && (target === undefined || isWhole(target, 20, 90));
}

function isTag([key, value]: [string, unknown]): boolean {
  return typeof value === 'string' && value.length <= 256 && key !== '' && key.length <= 128 && !/^aws:/i.test(key);
}

const RULES: Readonly<Record<keyof TableSettings, [isValid: (value: unknown) => boolean, remedy: string]>> = {
  billing: [
    (value) =>
      value === 'on-demand' ||
      (hasOnly(value, ['maxRead', 'maxWrite']) && Object.values(value).every((units) => isWhole(units))) ||
      (hasOnly(value, ['read', 'write']) && isCapacity(value.read) && isCapacity(value.write)),
    "Give 'on-demand', { maxRead, maxWrite } or { read, write }, in whole units of 1 or more. For auto scaling, read and write are each { min, max, target }, with a target from 20 to 90.",
  ],
  tableClass: [
    (value) => value === 'standard' || value === 'infrequent-access',
    "Give 'standard' or 'infrequent-access'.",
  ],
  deletionProtection: [(value) => typeof value === 'boolean', 'Give true or false.'],
  stream: [
    (value) => [true, false, 'keys', 'new', 'old', 'both'].includes(value as string),
    "Give true, false, 'keys', 'new', 'old' or 'both'.",
  ],
  backups: [
    (value) => typeof value === 'boolean' || (hasOnly(value, ['days']) && isWhole(value.days, 1, MAX_RECOVERY_DAYS)),
    `Give true, false, or { days } from 1 to ${MAX_RECOVERY_DAYS}.`,
  ],
  ttl: [(value) => value === true, 'Give true, or leave it out. `ttlAttribute` names the attribute.'],
  replicas: [
    (value) =>
      Array.isArray(value) &&
      new Set(value).size === value.length &&
      value.every((region) => typeof region === 'string' && /^[a-z][a-z\d-]*$/.test(region)),
    "List each region once, as in ['eu-west-1'].",
  ],
  encryption: [
    (value) =>
      value === 'aws-owned' ||
      value === 'aws-managed' ||
      (hasOnly(value, ['kmsKey']) && typeof value.kmsKey === 'string' && value.kmsKey !== ''),
    "Give 'aws-owned', 'aws-managed' or { kmsKey }.",
  ],
  tags: [
    (value) => isPlainObject(value) && Object.keys(value).length <= MAX_TAGS && Object.entries(value).every(isTag),
    `Give at most ${MAX_TAGS} names of up to 128 characters, none starting with aws:, each with text of up to 256.`,
  ],
};

export const SETTING_NAMES = Object.keys(RULES) as (keyof TableSettings)[];

export function checkSettings(site: Site, settings: TableSettings): void {
  for (const name of SETTING_NAMES) {
    const [isValid, remedy] = RULES[name];
    if (settings[name] !== undefined && !isValid(settings[name]))
      refuse(
        within(site, name),
        name === 'billing' ? 'this is not a billing mode' : `${name} cannot have this value`,
        remedy,
      );
  }
  const { replicas, stream = true } = settings;
  if (replicas?.length && stream !== true && stream !== 'both')
    refuse(within(site, 'stream'), 'replicas need a stream of old and new items', "Give 'both', or leave stream out.");
}
