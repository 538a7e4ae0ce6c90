import { type AttributeValue, getOwn, type Item, setOwn } from '@keyweave/core/engine/attribute-value';
import type { ImportTableInput } from '@keyweave/core/engine/transfer-operations';
import type { Format, Row } from '@keyweave/core/transfer/formats/index';
import type { Cursor } from '../recovery/copy.ts';
import { objectBytes, withoutZstd } from './object-bytes.ts';
import { MAX_OBJECTS, type ObjectStore, objectChanged, type StoredObject, TransferFailure } from './object-store.ts';

const FORMATS: Record<ImportTableInput['InputFormat'], Format> = {
  CSV: 'csv',
  DYNAMODB_JSON: 'dynamodb-json',
  ION: 'ion',
};

/** The rows of an import's files, in the order of their keys. */
export class ImportSource {
  readonly #store: ObjectStore;
  readonly #request: ImportTableInput;
  /** Those that are left, from the last to the current one. */
  readonly #objects: StoredObject[];
  #rows: AsyncIterator<Row> | undefined;
  #taken = 0;

  private constructor(store: ObjectStore, request: ImportTableInput, objects: StoredObject[]) {
    this.#store = store;
    this.#request = request;
    this.#objects = objects;
  }

  /** Starts at the first row of `file`, or of the first file. */
  static async open(store: ObjectStore, request: ImportTableInput, file: Cursor['file']): Promise<ImportSource> {
    const { S3Bucket: name, S3BucketOwner: owner, S3KeyPrefix: prefix = '' } = request.S3BucketSource;
    const objects: StoredObject[] = [];
    for await (const object of store.list({ name, owner }, prefix)) {
      if (objects.push(object) > MAX_OBJECTS) {
        throw new TransferFailure(
          'LimitExceeded',
          `An import reads up to ${MAX_OBJECTS} objects, and ${name}/${prefix} has more`,
        );
      }
    }
    if (objects.length === 0)
      throw new TransferFailure('S3NoSuchKey', `No object's key in ${name} starts with "${prefix}"`);
    const left = objects.filter(({ key }) => key >= (file?.key ?? '')).sort((a, b) => (a.key < b.key ? 1 : -1));
    const first = left.at(-1);
    if (file && (first?.key !== file.key || first.version !== file.version)) throw objectChanged(file.key);
    return new ImportSource(store, request, left);
  }

  /** The current file and the number of its rows taken, or nothing after the last. */
  get position(): Cursor['file'] {
    const object = this.#objects.at(-1);
    return object && { key: object.key, version: object.version, rows: this.#taken };
  }

  /** The current file's next row. At its end there is none, and the next file becomes the current one. */
  async next(): Promise<Row | undefined> {
    this.#rows ??= await this.#open(this.#objects.at(-1) as StoredObject);
    let row: Row | undefined;
    try {
      row = (await this.#rows.next()).value;
    } catch (error) {
      // Any other fault is in the file's content, and would only come again.
      if (error instanceof TransferFailure) throw error;
      row = { line: 0, problem: `${(error as Error).message}. The rest of the file was skipped` };
    }
    this.#taken = row ? this.#taken + 1 : 0;
    if (row === undefined) {
      this.#objects.pop();
      this.#rows = undefined;
    }
    return row;
  }

  /** In CSV a key's column has its declared type, and any other is text. */
  typed(item: Item): Item {
    if (this.#request.InputFormat !== 'CSV') return item;
    for (const { AttributeName, AttributeType } of this.#request.TableCreationParameters.AttributeDefinitions) {
      const text = getOwn(item, AttributeName)?.S;
      if (text !== undefined) setOwn<AttributeValue>(item, AttributeName, { [AttributeType]: text });
    }
    return item;
  }

  async #open(object: StoredObject): Promise<AsyncIterator<Row>> {
    const { S3BucketSource, InputFormat, InputFormatOptions, InputCompressionType } = this.#request;
    const { readRows } = await import('@keyweave/core/transfer/formats/index');
    const bytes = objectBytes(
      this.#store,
      { name: S3BucketSource.S3Bucket, owner: S3BucketSource.S3BucketOwner },
      object,
    );
    // `readRows` knows gzip by its first bytes.
    const plain = InputCompressionType === 'ZSTD' && object.size > 0 ? withoutZstd(bytes) : bytes;
    const { Delimiter: delimiter, HeaderList: header } = InputFormatOptions?.Csv ?? {};
    return readRows(plain, { format: FORMATS[InputFormat], delimiter, header, verbatim: true })[Symbol.asyncIterator]();
  }
}
