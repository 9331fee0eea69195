// On the real pages: is every quoted passage in the page word for word, and does each link open at its paragraph?
import { setTimeout as sleep } from 'node:timers/promises';
import { startAgent } from '../agent.mjs';
import { pageRoutes, truth } from '../pages.mjs';
import { startSite } from '../site.mjs';

const squeeze = text => text.replace(/\s+/g, ' ').trim();
// The page is asked, since its whole text is longer than a query's reply may be.
const absent = quotes => `(() => { const squeeze = ${squeeze}; const shown = squeeze(document.body.innerText), written = squeeze(document.body.textContent);
  return ${JSON.stringify(quotes.map(squeeze))}.filter(quote => !shown.includes(quote) && !written.includes(quote)) })()`;

async function opensAt(agent, site, { url, text }) {
  await agent.open(`${site.url}/blank`);
  await agent.open(url);
  for (let tries = 0; tries < 20; tries++, await sleep(50)) {
    const expression = `(${squeeze})(document.querySelector(':target')?.innerText ?? '').toLowerCase().includes(${JSON.stringify(squeeze(text).toLowerCase().slice(3, 15))})`;
    if (await agent.json('browser_query', { expression })) return true;
  }
  return false;
}

export default async function evidence({ only, verbose }) {
  if (!Object.keys(truth).length) throw new Error('GAUNTLET_ARTICLES must name the folder of saved pages');
  const site = await startSite({ ...pageRoutes, '/blank': '' });
  const agent = await startAgent('pilothouse');
  const count = { quotes: 0, misquoted: 0, links: 0, astray: 0 };
  for (const id of Object.keys(truth).filter(id => new RegExp(only ?? '').test(id))) {
    const task = { input: { url: `${site.url}/${id}` }, articleMode: true, includeEvidence: true, maxResponseBytes: 2e6 };
    const { claims, paragraphEvidence = [], evidence } = (await agent.json('run_task', task)).result.article;
    const quotes = [...claims.map(claim => claim.text), ...[...paragraphEvidence, ...Object.values(evidence)].flatMap(place => place.quote ?? [])];
    const misquoted = await agent.json('browser_query', { expression: absent(quotes) });
    const astray = claims.length > 0 && !(await opensAt(agent, site, claims[0]));
    count.quotes += quotes.length;
    count.misquoted += misquoted.length;
    count.links += Math.min(claims.length, 1);
    count.astray += astray;
    if (verbose && (misquoted.length || astray)) console.log(`  ${id}`, misquoted, astray ? claims[0].url : '');
  }
  site.close();
  await agent.stop();
  console.log(`${count.quotes - count.misquoted} of ${count.quotes} quotes are word for word; ${count.links - count.astray} of ${count.links} best claims' links open at them`);
  return count.misquoted + count.astray === 0;
}
