import { documented, literal, propertyName, templateText } from '../emit/source-text.ts';
import { presentTypeText, typeText } from './type-text.ts';
import { type Field, scalarKind, type ValueType } from './value-type.ts';

/** A place that conditions and updates can name: a field, a member of an object, or an element of a list. */
export interface TypedPath {
  readonly field: string;
  /** Its text, split where a list position goes. */
  readonly pieces: readonly string[];
  readonly type: ValueType;
  readonly removable: boolean;
  /** It is inside a value that can only be replaced whole. */
  readonly sealed: boolean;
  readonly doc?: string | undefined;
}

export function pathsOf(field: Field): TypedPath[] {
  const root: TypedPath = {
    field: field.name,
    pieces: [field.name],
    type: field.type,
    removable: field.optional,
    sealed: false,
    doc: field.doc,
  };
  const isPlain = !/[.[\]]/.test(field.name);
  return [root, ...inside(isPlain ? root : { ...root, pieces: [`[${JSON.stringify(field.name)}]`] })];
}

function inside({ field, pieces, type, sealed }: TypedPath): TypedPath[] {
  const extended = (text: string): string[] => [...pieces.slice(0, -1), pieces.at(-1) + text];
  const common = { field, sealed: sealed || type.whole === true };
  const children: TypedPath[] =
    type.kind === 'object'
      ? type.fields.map(({ name, type, optional, doc }) => ({
          ...common,
          pieces: extended(/[.[\]]/.test(name) ? `[${JSON.stringify(name)}]` : `.${name}`),
          type,
          removable: optional,
          doc,
        }))
      : type.kind === 'list'
        ? [{ ...common, pieces: [...extended('['), ']'], type: type.element, removable: true }]
        : [];
  return children.flatMap((child) => [child, ...inside(child)]);
}

/** The type of the strings that name it. */
export function pathNameType({ pieces }: TypedPath): string {
  return pieces.length === 1 ? literal(pieces[0]) : `\`${pieces.map(templateText).join(`\${number}`)}\``;
}

export function isSelectable({ pieces }: TypedPath): boolean {
  return pieces.length === 1;
}

export function pathMember(path: TypedPath, valueType: string): string {
  const name =
    path.pieces.length === 1 ? `${propertyName(path.pieces[0] as string)}?` : `[path: ${pathNameType(path)}]`;
  return documented(path.doc, `${name}: ${valueType};`);
}

export function testType({ type }: TypedPath): string {
  if (type.kind === 'list' || type.kind === 'set') return `kw.ListTest<${typeText(type)}, ${typeText(type.element)}>`;
  return `kw.${scalarKind(type) === 'text' ? 'TextTest' : 'Test'}<${typeText(type)}>`;
}

/** What each update operator takes at a path, where it applies. */
export function operandTypes({ type }: TypedPath): { add?: string; append?: string; delete?: string } {
  if (type.kind === 'number' || type.kind === 'bigint') return { add: presentTypeText(type) };
  if (type.whole) return {};
  if (type.kind === 'list') return { append: `ReadonlyArray<${type.element.input}>` };
  if (type.kind !== 'set') return {};
  const elements = `ReadonlyArray<${type.element.input}> | ReadonlySet<${type.element.input}>`;
  return { add: elements, delete: elements };
}
