import * as ion from 'ion-js';
import { type AttributeValue, getOwn, type Item, setOwn } from '../../engine/attribute-value.ts';
import { ServiceError } from '../../engine/service-error.ts';
import { canonicalNumber } from '../../values/number.ts';
import { deeper, MAX_ROW_LENGTH, overlong, type Row, RowProblem, rowAt } from './row.ts';
import { type Line, linesOf, type Text } from './text.ts';

const SET_ANNOTATION = '$dynamodb_';
const SETS = ['SS', 'NS', 'BS'] as const;
const STARTS_VALUE = /^(\$ion_1_0|\{(?!\{))/;

function readChildren(reader: ion.Reader, read: () => void): void {
  reader.stepIn();
  while (reader.next()) read();
  reader.stepOut();
}

function readList(reader: ion.Reader, depth: number): AttributeValue {
  const tag = SETS.find((each) => reader.annotations().includes(SET_ANNOTATION + each));
  const list: AttributeValue[] = [];
  readChildren(reader, () => list.push(readValue(reader, deeper(depth))));
  if (!tag) return { L: list };
  const members = list.map((each) => each[tag[0] as 'S']);
  if (members.includes(undefined)) throw new RowProblem(`a ${SET_ANNOTATION}${tag} list holds another type`);
  return { [tag]: members };
}

function readValue(reader: ion.Reader, depth: number): AttributeValue {
  if (reader.isNull()) return { NULL: true };
  switch (reader.type()) {
    case ion.IonTypes.STRING:
      return { S: reader.stringValue() as string };
    case ion.IonTypes.BOOL:
      return { BOOL: reader.booleanValue() as boolean };
    case ion.IonTypes.DECIMAL:
      return { N: canonicalNumber(String(reader.decimalValue())) };
    case ion.IonTypes.INT:
      return { N: canonicalNumber(String(reader.bigIntValue())) };
    case ion.IonTypes.BLOB:
      return { B: Buffer.from(reader.uInt8ArrayValue() as Uint8Array).toString('base64') };
    case ion.IonTypes.LIST:
      return readList(reader, depth);
    case ion.IonTypes.STRUCT: {
      const map: Item = {};
      readChildren(reader, () => setOwn(map, reader.fieldName() as string, readValue(reader, deeper(depth))));
      return { M: map };
    }
    default:
      throw new RowProblem(`DynamoDB has no type for an Ion ${reader.type()?.name}`);
  }
}

/** The parser's own messages quote the text. */
function parsing<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof RowProblem || error instanceof ServiceError
      ? error
      : new RowProblem('this is not valid Ion');
  }
}

function* rowsIn({ line, text }: Line): Generator<Row> {
  const reader = ion.makeReader(text);
  for (let ended = false; !ended; ) {
    const row = rowAt(line, () => {
      ended = !parsing(() => reader.next());
      const map = ended ? {} : parsing(() => readValue(reader, -1)).M;
      if (!map) throw new RowProblem('expected an Ion struct');
      const wrapped = Object.keys(map).length === 1 ? getOwn(map, 'Item')?.M : undefined;
      return { item: wrapped ?? map, typing: 'dynamodb' };
    });
    if (!ended) yield row;
    ended ||= 'problem' in row;
  }
}

/** Reads Ion text. The library takes only whole strings, so the file is cut wherever a line starts a struct unindented. */
export async function* ionRows(source: Text): AsyncGenerator<Row> {
  let open: Line | undefined;
  for await (const next of linesOf(source)) {
    if (open && !STARTS_VALUE.test(next.text)) {
      open = { line: open.line, text: `${open.text}\n${next.text}` };
      if (open.text.length > MAX_ROW_LENGTH) throw overlong(open.line);
    } else {
      if (open) yield* rowsIn(open);
      open = next;
    }
  }
  if (open) yield* rowsIn(open);
}

function writeValue(writer: ion.Writer, value: AttributeValue): void {
  const { S, N, B, BOOL, L, M } = value;
  const tag = SETS.find((each) => value[each]);
  const list = tag ? value[tag]?.map((member) => ({ [tag[0] as 'S']: member })) : L;
  if (S !== undefined) writer.writeString(S);
  else if (N !== undefined) writer.writeDecimal(ion.Decimal.parse(canonicalNumber(N)));
  else if (B !== undefined) writer.writeBlob(Buffer.from(B, 'base64'));
  else if (BOOL !== undefined) writer.writeBoolean(BOOL);
  else if (list) {
    if (tag) writer.setAnnotations([SET_ANNOTATION + tag]);
    writer.stepIn(ion.IonTypes.LIST);
    for (const each of list) writeValue(writer, each);
    writer.stepOut();
  } else if (M) {
    writer.stepIn(ion.IonTypes.STRUCT);
    for (const [name, each] of Object.entries(M)) {
      writer.writeFieldName(name);
      writeValue(writer, each);
    }
    writer.stepOut();
  } else writer.writeNull(ion.IonTypes.NULL);
}

/** One line of an Ion export: `ionLine({ Item: { M: item } })`. */
export function ionLine(struct: Item): string {
  const writer = ion.makeTextWriter();
  writeValue(writer, { M: struct });
  writer.close();
  return `$ion_1_0 ${Buffer.from(writer.getBytes())}\n`;
}
