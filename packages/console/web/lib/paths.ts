import type { Item } from '@keyweave/core/engine/attribute-value';
import { useMemo } from 'preact/hooks';
import { useSearchParams } from 'wouter-preact';

type Search = Record<string, unknown>;

/** Each parameter is JSON, so that any value survives a bookmark. */
export function withSearch(path: string, search: Search): string {
  const entries = Object.entries(search).filter(([, value]) => value !== undefined);
  const text = new URLSearchParams(entries.map(([name, value]) => [name, JSON.stringify(value)])).toString();
  return text ? `${path}?${text}` : path;
}

export function tablePath(table: string, tab = 'items'): string {
  return `/tables/${encodeURIComponent(table)}/${tab}`;
}

export function itemPath(table: string, key: Item): string {
  return withSearch(tablePath(table, 'items/edit'), { key });
}

export function patternPath(name: string): string {
  return `/patterns/${encodeURIComponent(name)}`;
}

/** State that lives in the address. */
export function useSearchValue<Value>(name: string): [Value | undefined, (value: Value | undefined) => void] {
  const [search, setSearch] = useSearchParams();
  const text = search.get(name);
  const value = useMemo(() => (text === null ? undefined : JSON.parse(text)), [text]);
  const set = (next: Value | undefined): void =>
    setSearch((current) => {
      const changed = new URLSearchParams(current);
      if (next === undefined) changed.delete(name);
      else changed.set(name, JSON.stringify(next));
      return changed;
    });
  return [value, set];
}
