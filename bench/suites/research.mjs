// Ten articles of a news site that answers in 100 ms: one call of research_site, against a peer opening the same pages.
import { setTimeout as sleep } from 'node:timers/promises';
import { encode } from 'gpt-tokenizer';
import { startAgent } from '../agent.mjs';
import { miss } from '../check.mjs';
import { pageRoutes, sample, truth, words } from '../pages.mjs';
import { startSite } from '../site.mjs';
import { report } from '../table.mjs';

const ROUNDS = 5;
const late = route => async request => (await sleep(100), route(request));
const headline = id => words(truth[id]).slice(0, 9).join(' ');
const path = id => `/news/${encodeURI(words(truth[id]).slice(0, 5).join('-').toLowerCase())}`;
const index = `<nav><a href="/tag/world">World</a> <a href="/about">About</a></nav><h1>Latest</h1>
  ${sample.map(id => `<article><h2><a href="${path(id)}">${headline(id)}</a></h2></article>`).join('')}<a href="/page/2">Older</a>`;
const routes = { '/': late(() => index), ...Object.fromEntries(sample.map(id => [path(id), late(pageRoutes[`/${id}`])])) };

async function read(agent, site) {
  if (agent.tool === 'pilothouse') {
    const reply = await agent.call('research_site', { url: site.url, limit: sample.length });
    miss(JSON.parse(reply.text).articles.length < sample.length, reply.text.slice(-600));
    return [reply];
  }
  const replies = [];
  for (const address of ['/', ...sample.map(path)]) replies.push(await agent.open(site.url + address));
  return replies;
}

export default async function research({ tools, verbose }) {
  if (!Object.keys(truth).length) throw new Error('GAUNTLET_ARTICLES must name the folder of saved pages');
  const site = await startSite({ ...routes, '/warm': 'Ready' });
  const agents = {};
  for (const tool of tools) await (agents[tool] = await startAgent(tool, { timeout: 60_000 })).open(`${site.url}/warm`);
  const times = Object.fromEntries(tools.map(tool => [tool, []]));
  const tokens = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const tool of tools) {
      const start = performance.now();
      const text = (await read(agents[tool], site)).map(reply => reply.text).join('\n');
      times[tool].push(performance.now() - start);
      tokens[tool] = encode(text, { allowedSpecial: 'all' }).length;
      if (verbose && tool === 'pilothouse' && round === 0) console.log(text);
    }
  }
  for (const agent of Object.values(agents)) await agent.stop();
  site.close();
  const medians = Object.fromEntries(tools.map(tool => [tool, times[tool].sort((a, b) => a - b)[ROUNDS >> 1]]));
  const quick = report([{ name: 'research 10 articles', goal: 0.5, figures: medians }], tools, 'milliseconds');
  return report([{ name: 'research 10 articles', goal: 0.1, figures: tokens }], tools, 'tokens') && quick;
}
