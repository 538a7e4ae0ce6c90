/** Workbench's `KeyAttributes`, from names such as `id` or `rank:N`. */
export function keys(...names: string[]): object {
  const [PartitionKey, SortKey] = names
    .map((name) => name.split(':'))
    .map(([AttributeName, AttributeType = 'S']) => ({ AttributeName, AttributeType }));
  return { PartitionKey, SortKey };
}

export function table(TableName: string, content: object): object {
  return { TableName, KeyAttributes: keys('PK', 'SK'), ...content };
}
