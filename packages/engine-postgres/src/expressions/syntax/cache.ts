const MAX_CACHED_CHARACTERS = 250_000;

/** Remembers a parser's trees by their text. An application has few expressions, so a full cache just starts again. */
export function cached<Tree>(parse: (source: string) => Tree): (source: string) => Tree {
  const trees = new Map<string, Tree>();
  let characters = 0;
  return (source: string): Tree => {
    let tree = trees.get(source);
    if (tree === undefined) {
      tree = parse(source);
      if (characters > MAX_CACHED_CHARACTERS) {
        trees.clear();
        characters = 0;
      }
      trees.set(source, tree);
      characters += source.length;
    }
    return tree;
  };
}
