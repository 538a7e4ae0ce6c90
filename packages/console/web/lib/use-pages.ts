import { navigate, useHistoryState } from 'wouter-preact/use-browser-location';
import { addressWith, useSearchValue } from './paths.ts';

export interface Pages<Position> {
  /** From 1. */
  number: number;
  start: Position | undefined;
  /** It is not known where the page before began, as after a bookmark, so `back` goes to the first. */
  backToFirst: boolean;
  forward(next: Position): void;
  back(): void;
}

interface Place<Position> {
  number: number;
  start?: Position;
}

/** The address holds the page. DynamoDB reads only forwards, so its history entry holds the pages before it. */
export function usePages<Position>(): Pages<Position> {
  const [place = { number: 1 }] = useSearchValue<Place<Position>>('page');
  const earlier = useHistoryState<Place<Position>[] | null>() ?? [];
  const turnTo = (next: Place<Position> | undefined, state: Place<Position>[]): void =>
    navigate(addressWith('page', next?.start && next), { replace: true, state });
  return {
    number: place.number,
    start: place.start,
    backToFirst: place.number > 2 && earlier.length === 0,
    forward: (start) => turnTo({ number: place.number + 1, start }, [...earlier, place]),
    back: () => turnTo(earlier.at(-1), earlier.slice(0, -1)),
  };
}
