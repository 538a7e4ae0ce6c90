import { addedScaling, droppedScaling } from './auto-scaling.ts';
import { backups } from './backups.ts';
import { billing } from './billing.ts';
import { addedIndexes, droppedIndexes } from './indexes.ts';
import { deletionProtection, encryption, tableClass } from './properties.ts';
import { lastReplicas, replicas } from './replicas.ts';
import type { Setting } from './setting.ts';
import { stream } from './stream.ts';
import { tags } from './tags.ts';
import { ttl } from './ttl.ts';

/** In an order that AWS accepts: a new index needs the billing mode, scaling needs the indexes, and replicas need the stream. */
export const SETTINGS: readonly Setting[] = [
  deletionProtection,
  droppedIndexes,
  droppedScaling,
  billing,
  addedIndexes,
  addedScaling,
  tableClass,
  encryption,
  tags,
  ttl,
  backups,
  lastReplicas,
  stream,
  replicas,
];
