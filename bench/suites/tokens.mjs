// What the agent's model has to read, in o200k tokens.
import { encode } from 'gpt-tokenizer';
import { startAgent } from '../agent.mjs';
import { miss } from '../check.mjs';
import { jobRoutes, JOBS } from '../jobs.mjs';
import { measurable, sample, truth, words } from '../pages.mjs';
import { startSite } from '../site.mjs';
import { report } from '../table.mjs';

const count = replies => replies.reduce((sum, { text }) => sum + encode(text, { allowedSpecial: 'all' }).length, 0);
const job = name => async (a, site) => (await JOBS[name](a, site))();

const definitions = (leaveOut = () => false) => async a => {
  const { tools } = await a.client.listTools();
  const read = tools.filter(tool => !leaveOut(tool, a)).map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return [{ text: JSON.stringify(read) }, { text: a.client.getInstructions() ?? '' }];
};

/** Whole-page snapshots, which count only if they keep 98% of each article's words. */
async function wholePages(a, site) {
  const replies = [];
  let kept = 0;
  for (const id of sample) {
    await a.open(`${site.url}/${id}`);
    const reply = await a.look();
    const [seen, want] = [new Set(words(reply.text)), words(truth[id])];
    kept += want.filter(word => seen.has(word)).length / want.length / sample.length;
    replies.push(reply);
  }
  miss(kept < 0.98, `kept ${(kept * 100).toFixed(1)}% of the words`);
  return replies;
}

const MEASURES = [
  ['definitions of browser tools', 0.5, definitions((tool, a) => a.tool === 'pilothouse' && !tool.name.startsWith('browser_'))],
  ['definitions of all default tools', 1, definitions()],
  ['open 10 real pages', 0.15, job('open 10 real pages')],
  ['all of 10 real pages', 0.55, wholePages], // their bare text, refs and link paths alone come to about 0.54
  ...['open a page', 'click and see', 'type and see', 'follow a link', 'fill in 8 fields and submit'].map(name => [name, 0.5, job(name)]),
];

export default async function tokens({ tools, only, verbose }) {
  const site = await startSite(jobRoutes);
  const rows = MEASURES.filter(([name]) => measurable(name) && new RegExp(only ?? '').test(name)).map(([name, goal, measure]) => ({ name, goal, measure, figures: {} }));
  for (const tool of tools) {
    const agent = await startAgent(tool, { timeout: 60_000 });
    for (const { name, measure, figures } of rows) {
      figures[tool] = await measure(agent, site).then(count, error => (verbose && console.log(`  ${tool}: ${name}: ${error.message}`), NaN));
    }
    await agent.stop();
  }
  site.close();
  return report(rows, tools, 'tokens');
}
