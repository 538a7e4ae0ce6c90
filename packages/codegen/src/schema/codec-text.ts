import { access, block, list, literal, propertyName } from '../emit/source-text.ts';
import { type Field, scalarType, type ValueType } from './value-type.ts';

/** Writes the codecs of a generated file. Each one that is not a plain scalar becomes a constant, once. */
export class CodecWriter {
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();
  #unwritten: string[] = [];

  /** Names an expression. Names hold `_`, which the file's other names never do, apart from entities' own. */
  constant(hint: string, expression: string): string {
    let name = this.#names.get(expression);
    if (name !== undefined) return name;
    const base = `_${hint.replace(/\W/g, '_')}`;
    name = base;
    for (let number = 2; this.#taken.has(name); number++) name = `${base}${number}`;
    this.#names.set(expression, name);
    this.#taken.add(name);
    this.#unwritten.push(`const ${name} = ${expression};`);
    return name;
  }

  /** The constants named since the last call. They must stand before the code that uses them. */
  takeDeclarations(): string[] {
    const declarations = this.#unwritten;
    this.#unwritten = [];
    return declarations;
  }

  codec(type: ValueType, hint: string): string {
    const present = this.#present(type, hint);
    const whole = type.nullable && type.kind !== 'null' ? `kw.nullable(${present})` : present;
    const expression = type.kind === 'reference' ? `kw.lazy(() => ${whole})` : whole;
    return expression.includes('(') ? this.constant(hint, expression) : expression;
  }

  #present(type: ValueType, hint: string): string {
    switch (type.kind) {
      case 'enum':
        return `kw.oneOf(kw.${type.base}, ${list(type.values.map(literal))})`;
      case 'list':
        return `kw.list(${this.codec(type.element, `${hint}_element`)})`;
      case 'set':
        return `kw.set('${scalarType(type.element)}', ${this.codec(type.element, `${hint}_element`)})`;
      case 'object':
        if (!type.rest) return `kw.object(${block('', this.shape(type.fields, hint))})`;
        return `kw.record(${this.codec(type.rest, `${hint}_value`)}${type.fields.length > 0 ? `, ${block('', this.shape(type.fields, hint))}` : ''})`;
      case 'tuple':
        return `kw.tuple(${this.#codecs(type.items, hint)}, ${type.required}${type.rest ? `, ${this.codec(type.rest, `${hint}_rest`)}` : ''})`;
      case 'map':
        return `kw.map(${this.codec(type.key, `${hint}_key`)}, ${this.codec(type.element, `${hint}_value`)})`;
      case 'union': {
        const options = this.#codecs(type.options, hint);
        const members = type.fields.map((field) => memberText(field, this.codec(field.type, `${hint}_${field.name}`)));
        return `kw.union(${options}${members.length > 0 ? `, ${membersText(members)}` : ''})`;
      }
      case 'null':
        return 'kw.nothing';
      case 'date':
        return type.form ? `kw.epochDate(${type.form === 'epochSeconds' ? 1000 : 1})` : 'kw.date';
      case 'converted':
        return `kw.converted(${this.codec(type.stored, `${hint}_stored`)}, () => kw.conversion(model, ${literal(type.entity)}, ${type.place}))`;
      case 'reference':
        return `_${type.name}`;
      case 'recursive': {
        const name = `_${type.name}`;
        if (this.#taken.has(name)) return name;
        this.#taken.add(name);
        const codec = this.codec(type.type, hint);
        this.#unwritten.push(`const ${name}: kw.Codec = ${codec};`);
        return name;
      }
      default:
        return `kw.${type.kind}`;
    }
  }

  #codecs(types: readonly ValueType[], hint: string): string {
    return list(types.map((type, position) => this.codec(type, `${hint}_${position}`)));
  }

  /** The members of a `Shape`: a table of the fields, and a straight-line function that decodes them. */
  shape(fields: readonly Field[], hint: string): string[] {
    const members: string[] = [];
    const decode = { always: [] as string[], sometimes: [] as string[] };
    for (const field of fields) {
      const { name, attribute, optional, fallback } = field;
      const codec = this.codec(field.type, `${hint}_${name}`);
      members.push(memberText(field, codec));
      const stored = attribute in Object.prototype ? `kw.own(item, ${literal(attribute)})` : access('item', attribute);
      const decoded = `${codec}.decode(${stored})`;
      if (optional) decode.sometimes.push(`if (${stored} !== undefined) ${access('value', name)} = ${decoded};`);
      else
        decode.always.push(
          `${propertyName(name)}: ${fallback ? `${stored} === undefined ? ${fallback} : ` : ''}${decoded},`,
        );
    }
    return [
      `members: ${membersText(members)},`,
      `${block(`decode(${fields.length === 0 ? '' : 'item'})`, decodingBody(decode))},`,
    ];
  }
}

function membersText(members: readonly string[]): string {
  return `kw.members(${block('', members)})`;
}

function memberText({ name, attribute, optional, fallback }: Field, codec: string): string {
  const traits = (optional ? ', optional: true' : '') + (fallback ? `, fallback: () => ${fallback}` : '');
  if (attribute === name && !traits) return `${propertyName(name)}: ${codec},`;
  return `${propertyName(name)}: { attribute: ${literal(attribute)}, codec: ${codec}${traits} },`;
}

function decodingBody({ always, sometimes }: { always: string[]; sometimes: string[] }): string[] {
  if (sometimes.length === 0) return [`${block('return', always)};`];
  return [`${block('const value: kw.Values =', always)};`, ...sometimes, 'return value;'];
}
