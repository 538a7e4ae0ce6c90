import { type CallExpression, Node, Project, SyntaxKind } from 'ts-morph';
import type { Site } from '../problem.ts';

const CALLEES = { table: 'defineTable', entity: 'entity', collection: 'collection' };

/** Finds the places in a model's source that its declarations came from. */
export class Declarations {
  readonly #calls: CallExpression[];

  constructor(files: Iterable<string>) {
    const project = new Project({
      skipFileDependencyResolution: true,
      skipLoadingLibFiles: true,
      compilerOptions: { allowJs: true },
    });
    this.#calls = [...files].flatMap((file) =>
      project.addSourceFileAtPath(file).getDescendantsOfKind(SyntaxKind.CallExpression),
    );
  }

  /** The closest node to a site. Nothing, if the declaration's name was computed. */
  nodeOf({ kind, name, path }: Site): Node | undefined {
    const call = this.#calls.findLast((each) => {
      const callee = each.getExpression();
      const calleeName = Node.isPropertyAccessExpression(callee) ? callee.getName() : callee.getText();
      const [first] = each.getArguments();
      return (
        calleeName === CALLEES[kind] &&
        (Node.isStringLiteral(first) || Node.isNoSubstitutionTemplateLiteral(first)) &&
        first.getLiteralText() === name
      );
    });
    let found: Node | undefined = call?.getArguments()[0];
    let value: Node | undefined = call?.getArguments().at(-1);
    for (const step of path) {
      const property = value && propertyIn(value, step, new Set());
      if (!property) break;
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
