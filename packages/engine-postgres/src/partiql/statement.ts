import { isDeepStrictEqual } from 'node:util';
import type { Item } from '@keyweave/core/engine/attribute-value';
import type { UpdateItemInput } from '@keyweave/core/engine/item-operations';
import { checkUpdate } from '../expressions/check-update.ts';
import { checkPath } from '../expressions/paths.ts';
import type { Condition, Path, Update, UpdateAction } from '../expressions/tree.ts';
import { invalid } from '../validation/invalid.ts';
import { Operands } from './operands.ts';
import { Tokens } from './tokens.ts';
import { parseWhere } from './where.ts';

export interface Ordering {
  attribute: string;
  descending: boolean;
}

/** `EXISTS` is a select that a transaction uses as a condition. */
export interface Select {
  kind: 'SELECT' | 'EXISTS';
  table: string;
  index: string | undefined;
  /** Each path by its name in the result. Absent for `*`. */
  columns: Map<string, Path> | undefined;
  where: Condition | undefined;
  order: Ordering[];
}

export interface Insert {
  kind: 'INSERT';
  table: string;
  item: Item;
}

export interface Change {
  kind: 'UPDATE' | 'DELETE';
  table: string;
  update: Update | undefined;
  where: Condition | undefined;
  returning: UpdateItemInput['ReturnValues'];
}

export type Statement = Select | Insert | Change;

/** Reads one statement, and refuses whatever is wrong with it regardless of table and item. */
export function parseStatement(source: string, parameters: readonly unknown[]): Statement {
  const tokens = new Tokens(source);
  const operands = new Operands(tokens, parameters);
  const statement = anyStatement(tokens, operands);
  tokens.accept(';');
  if (tokens.peek().kind !== 'end') tokens.fail('the end of the statement');
  operands.checkAllUsed();
  return statement;
}

function anyStatement(tokens: Tokens, operands: Operands): Statement {
  if (tokens.accept('SELECT')) return select(tokens, operands);
  if (tokens.accept('EXISTS', '(', 'SELECT')) {
    return { ...tokens.nested(() => select(tokens, operands), ')'), kind: 'EXISTS' };
  }
  if (tokens.accept('INSERT', 'INTO')) {
    const table = operands.name();
    tokens.expect('VALUE');
    return { kind: 'INSERT', table, item: operands.value().M ?? tokens.fail('one item, as a map') };
  }
  if (tokens.accept('UPDATE')) return change('UPDATE', tokens, operands);
  if (tokens.accept('DELETE', 'FROM')) return change('DELETE', tokens, operands);
  if (tokens.accept('FROM')) return updateAfterFrom(tokens, operands);
  return tokens.fail('SELECT, INSERT, UPDATE or DELETE');
}

function select(tokens: Tokens, operands: Operands): Select {
  const columns = tokens.accept('*') ? undefined : named(tokens.separated(',', () => operands.path()));
  tokens.expect('FROM');
  const table = operands.name();
  const index = tokens.accept('.') ? operands.name() : undefined;
  const where = parseWhere(tokens, operands);
  const ordering = (): Ordering => ({
    attribute: operands.name(),
    descending: !tokens.accept('ASC') && tokens.accept('DESC'),
  });
  const order = tokens.accept('ORDER', 'BY') ? tokens.separated(',', ordering) : [];
  return { kind: 'SELECT', table, index, columns, where, order };
}

/** A nested value comes back at the top level, under its last name and the list positions after that. */
function named(paths: Path[]): Map<string, Path> {
  const columns = new Map<string, Path>();
  for (const path of paths) {
    checkPath(path);
    const name = path.reduce<string>((text, step) => (typeof step === 'number' ? `${text}[${step}]` : step), '');
    if (!isDeepStrictEqual(columns.get(name) ?? path, path))
      throw invalid(`Two projected paths are both named ${name}`);
    columns.set(name, path);
  }
  return columns;
}

function change(kind: Change['kind'], tokens: Tokens, operands: Operands): Change {
  const table = changedTable(tokens, operands);
  const update = kind === 'UPDATE' ? actions(tokens, operands) : undefined;
  const where = parseWhere(tokens, operands);
  const returning = returnValues(tokens);
  if (kind === 'DELETE' && (returning ?? 'ALL_OLD') !== 'ALL_OLD') {
    throw invalid('Invalid returning clause. Only RETURNING ALL OLD * is allowed in DELETE statements');
  }
  return { kind, table, update, where, returning };
}

/** `FROM t WHERE … SET …` is another way to write an update. */
function updateAfterFrom(tokens: Tokens, operands: Operands): Change {
  const table = changedTable(tokens, operands);
  const where = parseWhere(tokens, operands);
  const update = actions(tokens, operands);
  return { kind: 'UPDATE', table, update, where, returning: returnValues(tokens) };
}

function changedTable(tokens: Tokens, operands: Operands): string {
  const table = operands.name();
  if (tokens.sees('.')) throw invalid('This operation is not supported on an index');
  return table;
}

function actions(tokens: Tokens, operands: Operands): Update {
  const update: UpdateAction[] = [];
  do {
    if (tokens.accept('SET')) update.push(...tokens.separated(',', () => assignment(tokens, operands)));
    else if (!tokens.accept('REMOVE')) tokens.fail('SET or REMOVE');
    else for (const path of tokens.separated(',', () => operands.path())) update.push({ kind: 'REMOVE', path });
  } while (tokens.sees('SET') || tokens.sees('REMOVE'));
  checkUpdate(update);
  return update;
}

function assignment(tokens: Tokens, operands: Operands): UpdateAction {
  const path = operands.path();
  tokens.expect('=');
  const kind = (['ADD', 'DELETE'] as const).find((each) => tokens.accept(`SET_${each}`, '('));
  if (kind === undefined) return { kind: 'SET', path, term: operands.term() };
  const [source, value] = operands.pair(
    () => operands.path(),
    () => operands.value(),
  );
  if (!isDeepStrictEqual(source, path) || (value.SS ?? value.NS ?? value.BS) === undefined) {
    throw invalid(`SET_${kind} takes the path that is being assigned, and a set`);
  }
  return { kind, path, value };
}

function returnValues(tokens: Tokens): Change['returning'] {
  if (!tokens.accept('RETURNING')) return undefined;
  for (const age of ['OLD', 'NEW'] as const) {
    if (tokens.accept('ALL', age, '*')) return `ALL_${age}`;
    if (tokens.accept('MODIFIED', age, '*')) return `UPDATED_${age}`;
  }
  return tokens.fail('ALL or MODIFIED, then OLD or NEW, then *');
}
