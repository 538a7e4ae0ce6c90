/** Does jobs 0 to `count - 1`, with `callers` of them under way at a time. */
export async function inParallel(count: number, callers: number, job: (n: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const doRemaining = async (): Promise<void> => {
    while (next < count) await job(next++);
  };
  await Promise.all(Array.from({ length: callers }, doRemaining));
}
