import { createHash } from 'node:crypto';
import type { AttributeValue, Item, ScalarType } from '../../engine/attribute-value.ts';
import { KeyweaveError } from '../../errors.ts';
import type { Range } from '../../keys/range.ts';
import type { Entity } from '../entity.ts';
import { shardOf } from './reader.ts';
import type { Source } from './source.ts';

const MAX_CURSOR_LENGTH = 32_768;
const CHECK_BYTES = 9;

export interface Place {
  /** Absent for an end of the range. */
  readonly position: Item | undefined;
  /** It leads to the items before the position. */
  readonly backward: boolean;
}

/** The fields in an item's position. In a collection they go beyond those that the members share. */
function positionFields({ keyFields, plan }: Entity, index: string | undefined): string[] {
  const pattern = index === undefined ? undefined : Object.values(plan.patterns).find((each) => each.index === index);
  return [...keyFields, ...(pattern?.parts.flatMap((part) => part.fields) ?? [])];
}

/** BETWEEN reads both of its ends, so reading can stop at one that the query leaves out. */
function asRequested(range: Range): Range {
  const { lower, upper } = range;
  return lower && upper ? { lower: { ...lower, inclusive: true }, upper: { ...upper, inclusive: true } } : range;
}

/** Writes and reads one query's cursors. A cursor holds only the part of the key that the query leaves open. */
export class Cursors {
  readonly #attributes: readonly string[];
  /** What the cursor is tied to. It is checked or authenticated, never included. */
  readonly #scope: string;

  constructor(readonly source: Source) {
    const { table, target, question, key, session } = source;
    const equal = key?.equal ?? {};
    this.#attributes = source.positionAttributes.filter((attribute) => !Object.hasOwn(equal, attribute));
    this.#scope = JSON.stringify([
      table.name,
      target.label,
      equal,
      question.desc === true,
      question.segments,
      String(session.options.tenant),
    ]);
  }

  /** Refuses to go on without a secret where a readable cursor would show more than the results do. */
  requireDiscretion(hasBudget: boolean): void {
    const { session, target, selections, key } = this.source;
    if (session.shared.cursorKeyring) return;
    const unseen = selections.flatMap((selection) =>
      positionFields(selection.entity, target.pattern?.index).filter(
        (field) => !selection.shows(field) && !Object.hasOwn(key?.known ?? {}, field),
      ),
    );
    if (!hasBudget && unseen.length === 0) return;
    const leak = hasBudget
      ? 'can stop at an item that it does not return'
      : `holds ${unseen[0]}, which the query does not return`;
    throw new KeyweaveError(
      'InvalidConfig',
      `${target.label}: this page's cursor ${leak}, so it must be encrypted. Pass cursorSecret to createDb`,
    );
  }

  write({ position, backward }: Place): string {
    const { source } = this;
    const values =
      position && this.#attributes.map((attribute) => Object.values(position[attribute] as AttributeValue)[0]);
    const text = JSON.stringify([backward ? 1 : 0, ...(values ? [shardOf(source, position), ...values] : [])]);
    const keyring = source.session.shared.cursorKeyring;
    return (keyring?.seal(text, this.#scope) ?? Buffer.concat([this.#check(text), Buffer.from(text)])).toString(
      'base64url',
    );
  }

  read(cursor: unknown): Place {
    const { source } = this;
    const [backward, shard, ...values] = this.#contents(cursor) ?? this.#refuse();
    if (shard === undefined && source.key) return { position: undefined, backward: backward === 1 };
    const isShard =
      Number.isInteger(shard) && (shard as number) >= 0 && (shard as number) < (source.target.pattern?.shards ?? 1);
    if (!isShard || values.length !== this.#attributes.length || (backward && !source.key)) this.#refuse();
    const position = { ...source.fixedAttributes(shard as number) };
    for (const [order, attribute] of this.#attributes.entries()) {
      const value = values[order];
      const definition = source.table.plan.definition.AttributeDefinitions.find(
        (each) => each.AttributeName === attribute,
      );
      const type = definition?.AttributeType as ScalarType;
      if (
        typeof value !== 'string' ||
        value === '' ||
        (type === 'N' && !/^-?\d+(\.\d+)?(e[-+]?\d{1,3})?$/i.test(value))
      )
        this.#refuse();
      position[attribute] = { [type]: value };
    }
    if (!source.isWithin(asRequested(source.key?.range ?? {}), position)) this.#refuse();
    return { position, backward: backward === 1 };
  }

  #contents(cursor: unknown): unknown[] | undefined {
    if (typeof cursor !== 'string' || cursor.length > MAX_CURSOR_LENGTH) return undefined;
    const bytes = Buffer.from(cursor, 'base64url');
    const keyring = this.source.session.shared.cursorKeyring;
    const text = keyring ? keyring.open(bytes, this.#scope) : bytes.subarray(CHECK_BYTES).toString();
    if (text === undefined || (!keyring && !this.#check(text).equals(bytes.subarray(0, CHECK_BYTES)))) return undefined;
    try {
      return [...JSON.parse(text)];
    } catch {
      return undefined;
    }
  }

  #check(text: string): Buffer {
    return createHash('sha256').update(this.#scope).update(text).digest().subarray(0, CHECK_BYTES);
  }

  #refuse(): never {
    throw new KeyweaveError(
      'InvalidCursor',
      `${this.source.target.label}: the cursor is damaged, or comes from another query`,
    );
  }
}
