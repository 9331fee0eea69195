// Prints @ghostery/adblocker's verdict on each request in a folder of saved pages (*.html.gz), one JSON object a line.
// Run it where that package is installed: node ghostery.mjs PAGES LIST…
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import zlib from 'node:zlib';

const { FiltersEngine, Request } = createRequire(`${process.cwd()}/`)('@ghostery/adblocker');
const [pages, ...lists] = process.argv.slice(2);
const engine = FiltersEngine.parse(lists.map(file => fs.readFileSync(file, 'utf8')).join('\n'), { loadPreprocessors: true });
engine.updateEnv(new Map([['env_chromium', true], ['ext_ublock', true]]));
const TYPES = { script: 'script', img: 'image', iframe: 'sub_frame', link: 'stylesheet', source: 'media', video: 'media' };

function* requests(html) {
  for (const [, tag, url] of html.matchAll(/<(script|img|iframe|link|source|video)\b[^>]*?\s(?:src|href)=["']([^"']+)/gi)) {
    yield [url.replaceAll('&amp;', '&'), TYPES[tag.toLowerCase()]];
  }
  // Most trackers are loaded by inline scripts.
  for (const [, code] of html.matchAll(/<script\b[^>]*>([^]*?)<\/script>/gi)) {
    for (const [, url] of code.matchAll(/["']((?:https?:)?\/\/[\w.-]+\/[^"'\s\\]*)["']/g)) yield [url, /\.js\b/.test(url) ? 'script' : 'xmlhttprequest'];
  }
}

for (const file of fs.readdirSync(pages).filter(name => name.endsWith('.html.gz'))) {
  const html = zlib.gunzipSync(fs.readFileSync(path.join(pages, file))).toString();
  const own = html.match(/<(?:link|meta)\b[^>]*(?:canonical|og:url)[^>]*>/i)?.[0].match(/https?:\/\/[^"' >]+/)?.[0];
  const page = new URL(own ?? 'https://page.example/').href;
  for (const [address, type] of new Map(requests(html))) {
    const url = URL.parse(address, page)?.href.split('#')[0];
    if (!url?.startsWith('http')) continue;
    console.log(JSON.stringify({ url, page, type, blocked: engine.match(Request.fromRawDetails({ url, sourceUrl: page, type })).match }));
  }
}
