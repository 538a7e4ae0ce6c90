type ManyItems = typeof import('./many-items.ts');

let loading: Promise<ManyItems> | undefined;

/** Batches, transactions and pages are a chunk of their own, so that a process starts without them. */
export function onDemand(): Promise<ManyItems> {
  loading ??= import('./many-items.ts');
  return loading;
}
