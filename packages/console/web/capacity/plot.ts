import uPlot from 'uplot';
import { figure } from '../lib/format.ts';

export interface Line {
  label: string;
  /** The name of a colour in the style sheet. */
  colour: 'accent' | 'muted' | 'bad' | 'warm';
  shape: 'area' | 'limit' | 'bars';
  values: (number | null)[];
}

export interface Plot {
  show(minutes: number[], lines: readonly Line[]): void;
  destroy(): void;
}

const HEIGHT = 190;

function clock(seconds: number): string {
  return new Date(seconds * 1000).toLocaleTimeString(undefined, {
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}

/** A canvas cannot use the style sheet's variables, so each drawing asks what they are in the present theme. */
function paint(host: HTMLElement, name: string, opacity = 100): () => string {
  return () => {
    host.style.outlineColor = `color-mix(in srgb, var(--${name}) ${opacity}%, transparent)`;
    return getComputedStyle(host).outlineColor;
  };
}

function seriesFor(host: HTMLElement, { label, colour, shape }: Line): uPlot.Series {
  const shapes: Record<Line['shape'], uPlot.Series> = {
    area: { width: 2, fill: paint(host, colour, 14) },
    limit: { width: 1.5, dash: [5, 4], paths: uPlot.paths.stepped?.({ align: 1 }) },
    bars: { width: 0, fill: paint(host, colour, 80), paths: uPlot.paths.bars?.({ size: [0.7, 14, 2] }) },
  };
  const value = (_: uPlot, amount: number | null): string => (amount === null ? '' : figure(amount));
  return { label, value, stroke: paint(host, colour), points: { show: false }, ...shapes[shape] };
}

export function createPlot(host: HTMLElement, lines: readonly Line[]): Plot {
  const axis = {
    stroke: paint(host, 'muted'),
    font: `11px ${getComputedStyle(host).fontFamily}`,
    ticks: { show: false },
  };
  const options: uPlot.Options = {
    width: host.clientWidth,
    height: HEIGHT,
    padding: [10, 18, 0, 0],
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_plot, _least, most) => [0, (most || 1) * 1.15] } },
    axes: [
      { ...axis, size: 28, space: 70, grid: { show: false }, values: (_plot, times) => times.map(clock) },
      { ...axis, size: 46, grid: { stroke: paint(host, 'line'), width: 1 } },
    ],
    series: [
      { label: 'Time', value: (_plot, time) => (time === null ? '' : clock(time)) },
      ...lines.map((line) => seriesFor(host, line)),
    ],
  };
  const plot = new uPlot(options, [[]], host);
  const resizing = new ResizeObserver(() => plot.setSize({ width: host.clientWidth, height: HEIGHT }));
  const theming = new MutationObserver(() => plot.redraw());
  resizing.observe(host);
  theming.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return {
    show: (minutes, shown) => plot.setData([minutes, ...shown.map(({ values }) => values)]),
    destroy() {
      resizing.disconnect();
      theming.disconnect();
      plot.destroy();
    },
  };
}
