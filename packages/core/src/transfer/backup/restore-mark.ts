// While a file is loaded, a mark stands in the place of the table's layout record. It outlasts a killed process, on any engine.
import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../../client/session.ts';
import type { Item } from '../../engine/attribute-value.ts';
import type { TableDescription } from '../../engine/table-operations.ts';
import { RESTORING_ATTRIBUTE, recordKeyOf } from '../../push/layout-record.ts';

export class RestoreMark {
  readonly #key: Item;
  #record: Item | undefined;

  constructor(
    readonly session: Session,
    readonly TableName: string,
    source: TableDescription,
    readonly fileId: string,
  ) {
    this.#key = recordKeyOf(source);
  }

  async set(): Promise<void> {
    await this.#put({ ...this.#key, [RESTORING_ATTRIBUTE]: { S: this.fileId } });
  }

  /** The page without the backup's own layout record, which has to wait for `lift`. */
  holdBack(page: readonly Item[]): Item[] {
    this.#record ??= page.find((item) =>
      Object.entries(this.#key).every(([name, value]) => isDeepStrictEqual(item[name], value)),
    );
    return page.filter((item) => item !== this.#record);
  }

  async lift(): Promise<void> {
    if (this.#record) await this.#put(this.#record);
    else await this.session.send('DeleteItem', { TableName: this.TableName, Key: this.#key });
  }

  async #put(Item: Item): Promise<void> {
    await this.session.send('PutItem', { TableName: this.TableName, Item });
  }
}
