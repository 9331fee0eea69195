// Real saved pages, served so that they run no script and ask no other host for anything.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';

const read = file => fs.readFileSync(path.join(process.env.GAUNTLET_ARTICLES, file));

/** Page id -> the text of its article. The pages belong to their publishers, so they are not kept here. */
export const truth = process.env.GAUNTLET_ARTICLES ? JSON.parse(read('truth.json')) : {};
export const peerOutputs = () => JSON.parse(read('peers.json'));
export const sample = Object.keys(truth).slice(0, 10);
/** Whether a row can be measured: those on real pages need the pages. */
export const measurable = name => sample.length > 0 || !name.includes('real pages');
export const words = text => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

// What the content security policy below does not stop.
const OUTWARD = /<link[^>]*(preconnect|dns-prefetch|prerender)[^>]*>|<meta[^>]*http-equiv=.?refresh[^>]*>/gi;

export const pageRoutes = Object.fromEntries(Object.keys(truth).map(id => [`/${id}`, ({ res }) => {
  res.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
  }).end(zlib.gunzipSync(read(`${id}.html.gz`)).toString().replace(OUTWARD, ''));
}]));
