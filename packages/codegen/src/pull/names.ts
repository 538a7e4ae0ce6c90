import { isIdentifier } from '../emit/source-text.ts';
import { isOwnAttribute } from '../model/read-entity.ts';

/** Names of key attributes that say nothing of what they hold: `PK`, `GSI1-SK`, `sortKey`. */
const GENERIC_KEY =
  /^([gl]si?|index|idx|ix)?\d*(pk|sk|hk|rk|hash|range|partition|sort|(partition|primary|sort|hash|range)key)\d*$|^[gl]si\d*$/i;

export function isGenericKey(attribute: string): boolean {
  return GENERIC_KEY.test(attribute.replace(/[-_ .]/g, ''));
}

function wordsOf(text: string): string[] {
  const unaccented = text.normalize('NFD').replace(/\p{Mark}/gu, '');
  return (unaccented.match(/[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) => word.toLowerCase());
}

export function pascalCase(text: string): string {
  return wordsOf(text)
    .map((word) => word.replace(/^./, (first) => first.toUpperCase()))
    .join('');
}

/** An identifier, which starts with `fallback` where the text gives none. */
export function camelCase(text: string, fallback: string): string {
  const name = pascalCase(text);
  return /^[A-Z]/.test(name) ? name.replace(/^./, (first) => first.toLowerCase()) : fallback + name;
}

/** Whether an attribute's name will do as its field's. */
export function isFieldName(attribute: string): boolean {
  return isIdentifier(attribute) && !(attribute in Object.prototype);
}

/** Hands out names, each once. */
export class Names {
  readonly #taken: Set<string>;

  constructor(taken: Iterable<string>) {
    this.#taken = new Set(taken);
  }

  isFree(name: string): boolean {
    return !this.#taken.has(name) && isFieldName(name) && !isOwnAttribute(name);
  }

  /** The first choice that is free, or else the first with a number after it. */
  take(...choices: [string, ...string[]]): string {
    let name = choices.find((choice) => this.isFree(choice));
    for (let number = 2; name === undefined; number++) if (this.isFree(choices[0] + number)) name = choices[0] + number;
    this.#taken.add(name);
    return name;
  }
}
