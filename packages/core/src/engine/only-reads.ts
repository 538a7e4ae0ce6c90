const READ = /^(?:Get|BatchGet|TransactGet|Query|Scan|Describe|List|Search)/;

/** Whether a request, which may be unchecked, is certain to change nothing. */
export function onlyReads(operation: string, input: object): boolean {
  const { Statements, TransactStatements } = input as Record<string, unknown>;
  switch (operation) {
    case 'ExecuteStatement':
      return isSelect(input);
    case 'BatchExecuteStatement':
      return Array.isArray(Statements) && Statements.every(isSelect);
    case 'ExecuteTransaction':
      return Array.isArray(TransactStatements) && TransactStatements.every(isSelect);
    default:
      return READ.test(operation);
  }
}

// A text holds one statement, and its first word decides what it does.
function isSelect(request: { Statement?: unknown } | null): boolean {
  return typeof request?.Statement === 'string' && /^\s*select\b/i.test(request.Statement);
}
