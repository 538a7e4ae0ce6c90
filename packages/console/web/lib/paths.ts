import type { Item } from '@keyweave/core/engine/attribute-value';
import { useMemo } from 'preact/hooks';
import { navigate, useSearch } from 'wouter-preact/use-browser-location';
import { queryClient } from './queries.ts';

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

/** The search and page at which each table's items were last seen. */
export const lastSearches = new Map<string, string>();

export function lastItemsPath(table: string): string {
  return tablePath(table) + (lastSearches.get(table) ?? '');
}

export function itemPath(table: string, key: Item): string {
  return withSearch(tablePath(table, 'items/edit'), { key });
}

export function patternPath(name: string): string {
  return `/patterns/${encodeURIComponent(name)}`;
}

/** The present address with one parameter changed. A change of any other starts again at the first page. */
export function addressWith(name: string, value: unknown): URL {
  const url = new URL(location.href);
  url.searchParams.delete('page');
  if (value === undefined) url.searchParams.delete(name);
  else url.searchParams.set(name, JSON.stringify(value));
  return url;
}

/** State that lives in the address. */
export function useSearchValue<Value>(name: string): [Value | undefined, (value: Value | undefined) => void] {
  // The router's own `useSearchParams` decodes twice, which would turn a key's "%41" into "A".
  const text = new URLSearchParams(useSearch()).get(name);
  const value = useMemo(() => (text === null ? undefined : JSON.parse(text)), [text]);
  return [value, (next) => navigate(addressWith(name, next))];
}

/** A question in the address. Asking the same again reads the `answers` afresh. */
export function useQuestion<Value>(answers: string): [Value | undefined, (value: Value | undefined) => void] {
  const [asked, set] = useSearchValue<Value>('q');
  const ask = (question: Value | undefined): void => {
    if (addressWith('q', question).href !== location.href) set(question);
    else void queryClient.invalidateQueries({ queryKey: [answers] });
  };
  return [asked, ask];
}
