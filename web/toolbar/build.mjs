// Builds the bundles that the binary embeds or, given "package", the npm package's dist folder.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { minify } from 'terser';

const here = import.meta.dirname;

const cssAsText = {
  name: 'css-as-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path, 'utf8'), { loader: 'css', minify: true, charset: 'utf8' });
      return { contents: code.trim(), loader: 'text' };
    });
  },
};

async function bundle(entry, outfile, options) {
  const { outputFiles } = await build({
    absWorkingDir: here, entryPoints: [`src/entries/${entry}.ts`], write: false,
    bundle: true, minify: true, charset: 'utf8', target: 'es2022', plugins: [cssAsText], ...options,
  });
  // A second pass saves about 300 bytes once gzipped. Inlining would cost them again, as it makes like code differ.
  const { code } = await minify(outputFiles[0].text, { ecma: 2022, module: !!options, compress: { passes: 2, inline: false, reduce_funcs: false } });
  writeFileSync(join(here, outfile), code);
}

function declareTypes() {
  const all = mkdtempSync(join(tmpdir(), 'toolbar-types-'));
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', here, '--outDir', all], { stdio: 'inherit' });
  for (const name of ['index.d.ts', 'react.d.ts']) cpSync(join(all, 'entries', name), join(here, 'dist', name));
  rmSync(all, { recursive: true });
}

if (process.argv[2] === 'package') {
  mkdirSync(join(here, 'dist'), { recursive: true });
  await bundle('index', 'dist/index.js', { format: 'esm' });
  await build({ absWorkingDir: here, entryPoints: ['src/entries/react.ts'], outfile: 'dist/react.js' });
  cpSync(join(here, '../../LICENSE'), join(here, 'dist/LICENSE'));
  declareTypes();
} else {
  for (const entry of ['script', 'dev', 'replay', 'inspect']) await bundle(entry, `../../internal/feedback/toolbar/${entry}.bundle.js`);
}
