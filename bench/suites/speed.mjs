// Wall time from the agent's call until it has the resulting page: medians, the tools taking turns.
import { startAgent } from '../agent.mjs';
import { says } from '../check.mjs';
import { jobRoutes, JOBS } from '../jobs.mjs';
import { measurable } from '../pages.mjs';
import { startSite } from '../site.mjs';
import { report } from '../table.mjs';

const COLD = 'start and open a page';
// Half the best peer, except where Chromium's own time leaves less room, or far more (README.md has the floors).
const GOALS = {
  [COLD]: 0.7, 'click and see': 0.33, 'follow a link': 0.75, 'fill in 8 fields and submit': 0.65,
  'click on a 5,000-row page': 0.1, 'open 10 real pages': 0.6,
};
const ROUNDS = { [COLD]: 5, 'click on a 5,000-row page': 3, 'open 10 real pages': 3 };

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function cold(tool, site) {
  let agent;
  return timed(async () => {
    agent = await startAgent(tool);
    says(await agent.open(`${site.url}/app`), /Order 3/);
  }).finally(() => agent?.stop());
}

export default async function speed({ tools, only, verbose }) {
  const site = await startSite(jobRoutes);
  const rows = [];
  for (const name of [COLD, ...Object.keys(JOBS)].filter(measurable).filter(name => new RegExp(only ?? '').test(name))) {
    const agents = {};
    if (name !== COLD) for (const tool of tools) await (agents[tool] = await startAgent(tool, { timeout: 60_000 })).open(`${site.url}/detail`);
    const once = async tool => (name === COLD ? cold(tool, site) : timed(await JOBS[name](agents[tool], site)));
    const times = Object.fromEntries(tools.map(tool => [tool, []]));
    for (let round = 0; round < (ROUNDS[name] ?? 9); round++) {
      for (const tool of tools) times[tool].push(await once(tool).catch(error => (verbose && console.log(`  ${tool}: ${name}: ${error.message}`), Infinity)));
    }
    for (const agent of Object.values(agents)) await agent.stop();
    // A peer is given its median; the product must be right every time.
    const median = tool => (tool === 'pilothouse' && times[tool].includes(Infinity) ? NaN : times[tool].sort((a, b) => a - b)[times[tool].length >> 1]);
    rows.push({ name, goal: GOALS[name] ?? 0.5, figures: Object.fromEntries(tools.map(tool => [tool, median(tool)])) });
  }
  site.close();
  const met = report(rows, tools, 'milliseconds');
  const peers = tools.filter(tool => tool !== 'pilothouse');
  if (peers.length && peers.length < tools.length) {
    const gains = rows.map(({ figures }) => Math.min(...peers.map(tool => figures[tool])) / figures.pilothouse);
    console.log(`${(gains.reduce((a, b) => a * b) ** (1 / gains.length)).toFixed(1)} times as fast as the best peer of each row, by the geometric mean`);
  }
  return met;
}
