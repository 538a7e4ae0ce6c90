// The chart is drawn from the page, so it also shows the parts that the last run left out.
interface Bar {
  name: string;
  ratio: number;
  target: number;
  isCeiling: boolean;
}

const TARGET_ROW = /^\| (.+?) +\|.* \*\*([\d.]+)x\*\* +\| +at (least|most) ([\d.]+)x +\|$/;
const [WIDTH, LINE, LEFT, RIGHT] = [800, 22, 290, 620];
const [LEAST, MOST] = [0.5, 32];
const TICKS = [1, 2, 5, 10, 20];

// Its own background keeps it legible where the page's theme is not the system's.
const STYLE = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 } .title { font-weight: 600 }
  .paper { fill: #fff } .grid { stroke: #d0d7de } .target { stroke: #1f2328; stroke-width: 2 }
  .met { fill: #54aeff } .missed { fill: #fb8f44 }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 } .paper { fill: #0d1117 } .grid { stroke: #3d444d } .target { stroke: #e6edf3 }
    .met { fill: #1f6feb } .missed { fill: #bd561d }
  }`;

/** An SVG of every ratio in the page that has a target, under the heading of its table. */
export function chartOf(page: string): string {
  const lines: (string | Bar)[] = [];
  for (const [table] of page.matchAll(/(?:^\|.*\n)+/gm)) {
    const bars = table.split('\n').flatMap(barOf);
    if (bars.length > 0) lines.push(table.split('|')[1]?.trim() ?? '', ...bars);
  }
  const bottom = (lines.length + 1) * LINE;
  const height = bottom + 2.5 * LINE;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    '<title>Measured ratios against their targets</title>',
    `<style>${STYLE}\n</style>`,
    `<rect class="paper" width="${WIDTH}" height="${height}" rx="6"/>`,
    ...lines.map((line, n) => (typeof line === 'string' ? text(12, n + 1, line, 'class="title"') : draw(line, n + 1))),
    ...TICKS.map((tick) => text(xOf(tick), lines.length + 1, `${tick}x`, 'text-anchor="middle"')),
    text(LEFT, lines.length + 2, 'A bar is the ratio, on a log scale. A dash is its target.'),
    '</svg>\n',
  ].join('\n');
}

function barOf(row: string): Bar[] {
  const [, name, ratio, bound, target] = TARGET_ROW.exec(row) ?? [];
  return name ? [{ name, ratio: Number(ratio), target: Number(target), isCeiling: bound === 'most' }] : [];
}

function xOf(ratio: number): number {
  const share = Math.log(Math.min(Math.max(ratio, LEAST), MOST) / LEAST) / Math.log(MOST / LEAST);
  return Math.round(LEFT + share * (RIGHT - LEFT));
}

function text(x: number, line: number, content: string, attributes = ''): string {
  const escaped = content.replaceAll('`', '').replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x}" y="${line * LINE + 5}" ${attributes}>${escaped}</text>`;
}

function draw({ name, ratio, target, isCeiling }: Bar, line: number): string {
  const y = line * LINE;
  const isMet = isCeiling ? ratio <= target : ratio >= target;
  const upright = (kind: string, at: number, reach: number): string =>
    `<path class="${kind}" d="M${xOf(at)} ${y - reach}v${2 * reach}"/>`;
  return [
    text(24, line, name),
    ...TICKS.map((tick) => upright('grid', tick, LINE / 2)),
    `<rect class="${isMet ? 'met' : 'missed'}" x="${LEFT}" y="${y - 6}" width="${xOf(ratio) - LEFT + 1}" height="12"/>`,
    upright('target', target, 9),
    text(RIGHT + 10, line, `${ratio}x, ${isMet ? 'meets' : 'misses'} ${isCeiling ? '≤' : '≥'} ${target}x`),
  ].join('');
}
