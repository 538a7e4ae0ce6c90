import { useState } from 'preact/hooks';

export interface Pages<Position> {
  /** From 1. */
  number: number;
  start: Position | undefined;
  forward(next: Position): void;
  back(): void;
}

/** Remembers where each page began, as DynamoDB reads only forwards. A new `question` starts again. */
export function usePages<Position>(question: unknown): Pages<Position> {
  const id = JSON.stringify(question);
  const [trail, setTrail] = useState({ id, starts: [] as Position[] });
  const starts = trail.id === id ? trail.starts : [];
  return {
    number: starts.length + 1,
    start: starts.at(-1),
    forward: (next) => setTrail({ id, starts: [...starts, next] }),
    back: () => setTrail({ id, starts: starts.slice(0, -1) }),
  };
}
