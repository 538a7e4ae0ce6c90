import { type CallExpression, Node, Project, SyntaxKind } from 'ts-morph';
import type { Site } from '../problem.ts';

const CALLEES = { table: 'defineTable', entity: 'entity', collection: 'collection' };

/** Finds the places in a model's source that its declarations came from. */
export class Declarations {
  /** By the function's name and its first argument. */
  readonly #calls = new Map<string, CallExpression>();

  constructor(
    files: Iterable<string>,
    project = new Project({
      skipFileDependencyResolution: true,
      skipLoadingLibFiles: true,
      compilerOptions: { allowJs: true },
    }),
  ) {
    for (const file of files) {
      for (const call of project.addSourceFileAtPath(file).getDescendantsOfKind(SyntaxKind.CallExpression)) {
        const callee = call.getExpression();
        const [first] = call.getArguments();
        if (!Node.isStringLiteral(first) && !Node.isNoSubstitutionTemplateLiteral(first)) continue;
        const name = Node.isPropertyAccessExpression(callee) ? callee.getName() : callee.getText();
        this.#calls.set(`${name} ${first.getLiteralText()}`, call);
      }
    }
  }

  /** The call that declares a site. Nothing, if the declaration's name was computed. */
  callOf({ kind, name }: Site): CallExpression | undefined {
    return this.#calls.get(`${CALLEES[kind]} ${name}`);
  }

  /** The closest node to a site, or with `exact`, only its own. */
  nodeOf(site: Site, { exact = false } = {}): Node | undefined {
    const call = this.callOf(site);
    let found: Node | undefined = call?.getArguments()[0];
    let value: Node | undefined = call?.getArguments().at(-1);
    for (const step of site.path) {
      const property = value && propertyIn(value, step, new Set());
      if (!property) return exact ? undefined : found;
      found = property;
      value = Node.isPropertyAssignment(property)
        ? property.getInitializer()
        : property.getFirstChildByKind(SyntaxKind.Identifier);
    }
    return found;
  }
}

/** Looks through calls such as `z.object({ … }).refine(…)`, spreads and constants for the object that has a property. */
function propertyIn(node: Node, name: string, seen: Set<Node>): Node | undefined {
  if (seen.has(node)) return undefined;
  seen.add(node);
  if (Node.isObjectLiteralExpression(node)) {
    const own = node
      .getProperties()
      .find(
        (property) => !Node.isSpreadAssignment(property) && property.getName().replace(/^['"]|['"]$/g, '') === name,
      );
    if (own) return own;
  }
  for (const source of sourcesOf(node)) {
    const property = propertyIn(source, name, seen);
    if (property) return property;
  }
  return undefined;
}

function sourcesOf(node: Node): Node[] {
  if (Node.isObjectLiteralExpression(node)) return node.getProperties().filter(Node.isSpreadAssignment);
  if (Node.isCallExpression(node)) return [...node.getArguments(), node.getExpression()];
  if (!Node.isIdentifier(node)) return Node.hasExpression(node) ? [node.getExpression()] : [];
  const files = [node.getSourceFile(), ...node.getProject().getSourceFiles()];
  const initializer = files.map((file) => file.getVariableDeclaration(node.getText())?.getInitializer()).find(Boolean);
  return initializer ? [initializer] : [];
}
