// Packs the binaries that goreleaser left in dist/ as dist/pilothouse-VERSION.tgz. Run it from the project's root.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';

const readJSON = path => JSON.parse(readFileSync(path, 'utf8'));
const nodeName = name => ({ windows: 'win32', amd64: 'x64' })[name] ?? name;
const stage = 'dist/npm';

rmSync(stage, { recursive: true, force: true });
for (const { type, goos, goarch, path } of readJSON('dist/artifacts.json')) {
  if (type === 'Binary') cpSync(path, `${stage}/bin/${nodeName(goos)}-${nodeName(goarch)}/${basename(path)}`);
}
for (const path of ['npm/launch.js', 'README.md', 'LICENSE', 'bin/THIRD_PARTY_NOTICES.txt']) cpSync(path, `${stage}/${basename(path)}`);

// The template is private, so that it cannot be published without the binaries.
const manifest = { ...readJSON('npm/package.json'), private: undefined, version: readJSON('dist/metadata.json').version };
writeFileSync(`${stage}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
execFileSync('npm', ['pack', '--pack-destination', '..', '--loglevel=warn'], { cwd: stage, stdio: 'inherit' });
rmSync(stage, { recursive: true });
