import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { sep } from 'node:path';
import { build } from 'rolldown';
import { filesUnder } from './source-files.ts';

const WEB = 'packages/console/web';

/** The notices that the bundled libraries ask to have shipped with them. */
function licensesOf(modules: readonly string[]): string {
  const folders = new Set(
    modules.flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll(sep, '/'))?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
  });
  return notices.join('\n\n');
}

/** Bundles the console's pages, with their libraries, into a flat folder. */
export async function buildConsole(folder: string): Promise<void> {
  const { output } = await build({
    input: `./${WEB}/main.tsx`,
    platform: 'browser',
    tsconfig: `${WEB}/tsconfig.json`,
    // The pages share a few functions with modules of core whose other functions need Node.
    external: /^node:/,
    treeshake: { moduleSideEffects: [{ external: true, sideEffects: false }] },
    // Otherwise each of the icon library's icons is parsed.
    experimental: { lazyBarrel: true },
    onLog(level, log, handle) {
      if (log.code !== 'MODULE_LEVEL_DIRECTIVE') handle(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);
    },
    output: { dir: folder, minify: true, comments: { legal: true, annotation: false, jsdoc: false } },
  });
  const needsNode = output.find((file) => file.type === 'chunk' && /["'`]node:/.test(file.code));
  if (needsNode) throw new Error(`The console's ${needsNode.fileName} imports a module of Node's`);

  const styles = ['node_modules/uplot/dist/uPlot.min.css', ...filesUnder(`${WEB}/styles`, /\.css$/)];
  writeFileSync(`${folder}/main.css`, styles.map((file) => readFileSync(file, 'utf8')).join('\n'));
  const modules = output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
  writeFileSync(`${folder}/licenses.txt`, licensesOf(modules));
  for (const name of ['index.html', 'icon.svg']) copyFileSync(`${WEB}/${name}`, `${folder}/${name}`);
}
