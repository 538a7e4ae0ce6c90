import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Problem } from '../ui/feedback.tsx';
import { Card } from '../ui/layout.tsx';
import type { Line, Plot } from './plot.ts';

interface Props {
  title: string;
  /** What the chart shows, in words. */
  summary: string;
  minutes: number[];
  lines: Line[];
}

export function Chart({ title, summary, minutes, lines }: Props): VNode {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>();
  const queryFn = async (): Promise<typeof import('./plot.ts').createPlot> => (await import('./plot.ts')).createPlot;
  const { data: createPlot, error } = useQuery({ queryKey: ['plot'], queryFn });
  useLayoutEffect(() => {
    plot.current = createPlot?.(host.current as HTMLElement, lines);
    return () => plot.current?.destroy();
  }, [createPlot, lines.map(({ label }) => label).join()]);
  useLayoutEffect(() => plot.current?.show(minutes, lines));
  return (
    <Card title={title} about={summary}>
      <Problem error={error} />
      <div ref={host} class="chart" role="img" aria-label={`${title}: ${summary}`} />
    </Card>
  );
}
