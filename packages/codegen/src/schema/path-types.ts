import { literal, propertyName, templateText } from '../emit/source-text.ts';
import { presentTypeText, typeText } from './type-text.ts';
import { type Field, scalarKind, type ValueType } from './value-type.ts';

/** A place that conditions and updates can name: a field, a member of an object, or an element of a list or record. */
export interface TypedPath {
  readonly field: string;
  /** Its text, split where a list position or a record's key goes. */
  readonly pieces: readonly string[];
  /** What goes between the pieces. */
  readonly holes: readonly ('number' | 'string')[];
  readonly type: ValueType;
  readonly removable: boolean;
  readonly selectable: boolean;
  /** It is inside a value that can only be replaced whole. */
  readonly sealed: boolean;
}

const NEEDS_QUOTES = /[.[\]]/;

export function pathsOf({ name, type, optional }: Field): TypedPath[] {
  const root: TypedPath = {
    field: name,
    pieces: [name],
    holes: [],
    type,
    removable: optional,
    selectable: true,
    sealed: false,
  };
  return [root, ...inside(NEEDS_QUOTES.test(name) ? { ...root, pieces: [`[${JSON.stringify(name)}]`] } : root)];
}

function inside(parent: TypedPath): TypedPath[] {
  const { pieces, holes } = parent;
  const type = parent.type.kind === 'recursive' ? parent.type.type : parent.type;
  const common = { ...parent, sealed: parent.sealed || parent.type.whole === true || type.whole === true };
  const extended = (text: string): string[] => [...pieces.slice(0, -1), pieces.at(-1) + text];
  const any = (before: string, hole: 'number' | 'string', after: string, element: ValueType): TypedPath => ({
    ...common,
    pieces: [...extended(before), after],
    holes: [...holes, hole],
    type: element,
    removable: true,
    selectable: parent.selectable && before === '.',
  });
  const children: TypedPath[] = [];
  if (type.kind === 'object' || type.kind === 'union') {
    for (const { name, type: member, optional } of type.fields) {
      const step = NEEDS_QUOTES.test(name) ? `[${JSON.stringify(name)}]` : `.${name}`;
      children.push({ ...common, pieces: extended(step), type: member, removable: optional });
    }
  }
  if (type.kind === 'object' && type.rest)
    children.push(any('.', 'string', '', type.rest), any('["', 'string', '"]', type.rest));
  if (type.kind === 'list') children.push(any('[', 'number', ']', type.element));
  if (type.kind === 'tuple') {
    for (const [position, item] of type.items.entries())
      children.push({ ...common, pieces: extended(`[${position}]`), type: item, removable: false, selectable: false });
    if (type.rest) children.push(any('[', 'number', ']', type.rest));
  }
  return children.flatMap((child) => [child, ...inside(child)]);
}

/** The type of the strings that name it. */
export function pathNameType({ pieces, holes }: TypedPath): string {
  if (holes.length === 0) return literal(pieces[0]);
  return `\`${pieces.map((piece, place) => templateText(piece) + (holes[place] ? `\${${holes[place]}}` : '')).join('')}\``;
}

/** Matches the names that its type allows, which for a record's key include those of deeper paths. */
function namePattern({ pieces, holes }: TypedPath): RegExp {
  const forms = { number: '\\d+', string: '.*' };
  const parts = pieces.map((piece, place) => {
    const hole = holes[place];
    return piece.replace(/\W/g, '\\$&') + (hole ? forms[hole] : '');
  });
  return new RegExp(`^${parts.join('')}$`, 's');
}

/** The members of an interface with one for each path that has a type. An index signature must allow all it covers. */
export function pathMembers(paths: readonly TypedPath[], typeOf: (path: TypedPath) => string | undefined): string[] {
  const typed = paths.filter(typeOf);
  return typed.map((path) => {
    if (path.holes.length === 0) return `${propertyName(path.pieces[0] as string)}?: ${typeOf(path)};`;
    const pattern = namePattern(path);
    const covered = typed.filter((other) => pattern.test(other.pieces.join('0')));
    const types = covered.flatMap((other) => [typeOf(other), ...(other.holes.length === 0 ? ['undefined'] : [])]);
    return `[path: ${pathNameType(path)}]: ${[...new Set(types)].join(' | ')};`;
  });
}

/** Operands are compared, never stored, so they need no brand. */
function unbranded({ brands: _, ...type }: ValueType): ValueType {
  return type;
}

export function testType(path: TypedPath): string {
  const type = unbranded(path.type);
  if (type.kind === 'list' || type.kind === 'set')
    return `kw.ListTest<${typeText(type)}, ${typeText(unbranded(type.element))}>`;
  return `kw.${scalarKind(type) === 'text' ? 'TextTest' : 'Test'}<${typeText(type)}>`;
}

/** What each update operator takes at a path, where it applies. */
export function operandTypes({ type }: TypedPath): { add?: string; append?: string; delete?: string } {
  if (type.kind === 'number' || type.kind === 'bigint' || type.kind === 'decimal')
    return { add: presentTypeText(unbranded(type)) };
  if (type.whole) return {};
  if (type.kind === 'list') return { append: `ReadonlyArray<${type.element.input}>` };
  if (type.kind !== 'set') return {};
  const elements = `ReadonlyArray<${type.element.input}> | ReadonlySet<${type.element.input}>`;
  return { add: elements, delete: elements };
}
