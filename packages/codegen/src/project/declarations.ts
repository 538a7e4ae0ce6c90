import { ts } from 'ts-morph';
import type { Site } from '../problem.ts';

const KINDS = new Map([
  ['defineTable', 'table'],
  ['entity', 'entity'],
  ['collection', 'collection'],
]);

/** Finds the places in a model's source that its declarations came from. */
export class Declarations {
  /** By the kind of declaration and its name. */
  readonly #calls = new Map<string, ts.CallExpression>();
  readonly #files: readonly ts.SourceFile[];

  constructor(files: readonly ts.SourceFile[]) {
    this.#files = files;
    const visit = (node: ts.Node): void => {
      // Nearly all of a model's text is its entities' options, which declare nothing.
      if (ts.isCallExpression(node) && this.#record(node) === 'entity') visit(node.expression);
      else ts.forEachChild(node, visit);
    };
    files.forEach(visit);
  }

  #record(call: ts.CallExpression): string | undefined {
    const [first] = call.arguments;
    const callee = ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call.expression;
    const kind = ts.isIdentifier(callee) ? KINDS.get(callee.text) : undefined;
    if (!kind || !first || !ts.isStringLiteralLike(first)) return undefined;
    this.#calls.set(`${kind} ${first.text}`, call);
    return kind;
  }

  /** The call that declares a site. Nothing, if the declaration's name was computed. */
  callOf({ kind, name }: Site): ts.CallExpression | undefined {
    return this.#calls.get(`${kind} ${name}`);
  }

  /** The closest node to a site, or with `exact`, only its own. */
  nodeOf(site: Site, { exact = false } = {}): ts.Node | undefined {
    const call = this.callOf(site);
    let found: ts.Node | undefined = call?.arguments[0];
    let value: ts.Node | undefined = call?.arguments.at(-1);
    for (const step of site.path) {
      const property: ts.ObjectLiteralElementLike | undefined = value && this.#propertyIn(value, step, []);
      if (!property) return exact ? undefined : found;
      found = property;
      value = ts.isPropertyAssignment(property) ? property.initializer : property.name;
    }
    return found;
  }

  /** Looks through calls such as `z.object({ … }).refine(…)`, spreads and constants for the object that has a property. */
  #propertyIn(node: ts.Node, name: string, seen: ts.Node[]): ts.ObjectLiteralElementLike | undefined {
    if (seen.includes(node)) return undefined;
    seen.push(node);
    if (ts.isObjectLiteralExpression(node)) {
      const own = node.properties.find((each) => each.name && 'text' in each.name && each.name.text === name);
      if (own) return own;
    }
    for (const source of this.#sourcesOf(node)) {
      const property = this.#propertyIn(source, name, seen);
      if (property) return property;
    }
    return undefined;
  }

  #sourcesOf(node: ts.Node): readonly ts.Node[] {
    if (ts.isObjectLiteralExpression(node)) return node.properties.filter(ts.isSpreadAssignment);
    if (ts.isCallExpression(node)) return [...node.arguments, node.expression];
    if (!ts.isIdentifier(node)) return 'expression' in node && node.expression ? [node.expression as ts.Node] : [];
    for (const file of [node.getSourceFile(), ...this.#files]) {
      const initializer = constantsOf(file).get(node.text);
      if (initializer) return [initializer];
    }
    return [];
  }
}

const constants = new WeakMap<ts.SourceFile, Map<string, ts.Expression | undefined>>();

/** The values that a file's top level gives names to. */
function constantsOf(file: ts.SourceFile): Map<string, ts.Expression | undefined> {
  const known = constants.get(file);
  if (known) return known;
  const found = new Map<string, ts.Expression | undefined>();
  for (const { declarationList } of file.statements.filter(ts.isVariableStatement))
    for (const { name, initializer } of declarationList.declarations)
      if (ts.isIdentifier(name)) found.set(name.text, initializer);
  constants.set(file, found);
  return found;
}
