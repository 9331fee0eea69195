// Article bodies against human labels: F1 over runs of four words, each page weighing the same.
import { startAgent } from '../agent.mjs';
import { pageRoutes, peerOutputs, truth, words } from '../pages.mjs';
import { startSite } from '../site.mjs';

function shingles(text) {
  const all = words(text);
  const counts = new Map();
  for (let i = 0; i < Math.max(all.length - 3, Math.min(all.length, 1)); i++) {
    const key = all.slice(i, i + 4).join(' ');
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

const sum = numbers => [...numbers].reduce((a, b) => a + b, 0);

function f1(bodies, ids) {
  const pages = ids.map(id => {
    const [want, got] = [shingles(truth[id]), shingles(bodies[id] ?? '')];
    return { both: sum([...want].map(([key, n]) => Math.min(n, got.get(key) ?? 0))), want: sum(want.values()), got: sum(got.values()) };
  });
  const mean = side => sum(pages.filter(p => p[side]).map(p => p.both / p[side])) / pages.filter(p => p[side]).length;
  const [precision, recall] = [mean('got'), mean('want')];
  return (2 * precision * recall) / (precision + recall) || 0;
}

async function extract(ids, verbose) {
  const site = await startSite(pageRoutes);
  const agent = await startAgent('pilothouse');
  const bodies = {};
  for (const id of ids) {
    const task = { goal: 'Open the article and extract it', input: { url: `${site.url}/${id}` }, articleMode: true, maxResponseBytes: 2e6 };
    bodies[id] = await agent.json('run_task', task).then(reply => reply.result?.article?.body, () => '');
    if (verbose) console.log(`  ${id} ${f1(bodies, [id]).toFixed(3)}`);
  }
  site.close();
  await agent.stop();
  return bodies;
}

export default async function articles({ tools, only, verbose }) {
  if (!Object.keys(truth).length) throw new Error('GAUNTLET_ARTICLES must name the folder of saved pages');
  const ids = Object.keys(truth).filter(id => new RegExp(only ?? '').test(id));
  const peers = Object.entries(peerOutputs()).map(([name, bodies]) => [name, f1(bodies, ids)]);
  for (const [name, score] of peers) console.log(`${name}: F1 ${score.toFixed(3)}`);
  if (!tools.includes('pilothouse')) return true;
  const best = Math.max(...peers.map(([, score]) => score));
  const own = f1(await extract(ids, verbose), ids);
  console.log(`pilothouse: F1 ${own.toFixed(3)} on ${ids.length} pages; the best peer has ${best.toFixed(3)}`);
  return own >= best;
}
