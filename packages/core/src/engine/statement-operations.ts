import type { AttributeValue, Item } from './attribute-value.ts';
import type { ConsumedCapacity, GetItemInput } from './item-operations.ts';

type Metered = Pick<GetItemInput, 'ReturnConsumedCapacity'>;

/** A PartiQL statement, with one value for each `?` in it. */
export interface ParameterizedStatement {
  Statement: string;
  Parameters?: AttributeValue[];
  ReturnValuesOnConditionCheckFailure?: 'NONE' | 'ALL_OLD';
}

export interface BatchStatement extends ParameterizedStatement {
  ConsistentRead?: boolean;
}

export interface ExecuteStatementInput extends BatchStatement, Metered {
  Limit?: number;
  NextToken?: string;
}

export interface ExecuteStatementOutput {
  Items?: Item[];
  NextToken?: string;
  LastEvaluatedKey?: Item;
  ConsumedCapacity?: ConsumedCapacity;
}

export interface BatchExecuteStatementInput extends Metered {
  Statements: BatchStatement[];
}

export interface BatchStatementResponse {
  TableName?: string;
  Item?: Item;
  Error?: { Code: string; Message: string; Item?: Item };
}

export interface BatchExecuteStatementOutput {
  Responses: BatchStatementResponse[];
  ConsumedCapacity?: ConsumedCapacity[];
}

export interface ExecuteTransactionInput extends Metered {
  TransactStatements: ParameterizedStatement[];
  ClientRequestToken?: string;
}

export interface ExecuteTransactionOutput {
  Responses?: { Item?: Item }[];
  ConsumedCapacity?: ConsumedCapacity[];
}

export interface StatementOperations {
  ExecuteStatement: { input: ExecuteStatementInput; output: ExecuteStatementOutput };
  BatchExecuteStatement: { input: BatchExecuteStatementInput; output: BatchExecuteStatementOutput };
  ExecuteTransaction: { input: ExecuteTransactionInput; output: ExecuteTransactionOutput };
}
