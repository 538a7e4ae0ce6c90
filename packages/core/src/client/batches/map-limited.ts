/** Like `Promise.all` over a map, with at most `limit` under way. After a failure it starts no more, and waits for the rest. */
export async function mapLimited<Input, Output>(
  inputs: readonly Input[],
  limit: number,
  work: (input: Input) => Promise<Output>,
): Promise<Output[]> {
  const outputs: Output[] = new Array(inputs.length);
  let next = 0;
  const worker = async (): Promise<void> => {
    try {
      for (let position = next++; position < inputs.length; position = next++)
        outputs[position] = await work(inputs[position] as Input);
    } finally {
      next = inputs.length;
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: Math.min(limit, inputs.length) }, worker));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return outputs;
}

export function inChunks<Value>(values: readonly Value[], size: number): Value[][] {
  return Array.from({ length: Math.ceil(values.length / size) }, (_, chunk) =>
    values.slice(chunk * size, (chunk + 1) * size),
  );
}
