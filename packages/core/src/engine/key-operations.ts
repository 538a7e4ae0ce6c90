/** Keyweave's own operations on the keys of encrypted tables. On AWS, KMS rotates keys. */
export interface KeyOperations {
  /** Wraps every data key anew under the master key that is now first. No item is rewritten. */
  RotateMasterKeys: { input: Record<string, never>; output: { DataKeyCount: number; MasterKeyArns: string[] } };
  /** Gives a table a new data key, and encrypts its items and its log again in the background. */
  RotateDataKey: { input: { TableName: string }; output: Record<string, never> };
}
