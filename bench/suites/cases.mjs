// Runs a file of cases against tools, each case with a tool process and two loopback sites of its own.
import { startAgent, Wrong } from '../agent.mjs';
import { startSite } from '../site.mjs';

async function verdict(tool, { routes, options, start = '/', run }, verbose) {
  const site = await startSite(routes);
  site.other = await startSite({ '*': '<h1>Other server</h1>' });
  let agent;
  try {
    agent = await startAgent(tool, options?.(site));
    if (start) await agent.open(site.url + start);
    await run(agent, site);
    return { grade: 'pass' };
  } catch (error) {
    if (verbose) for (const c of agent?.transcript ?? []) console.log(`> ${c.name} ${JSON.stringify(c.args)}\n${c.text}`);
    return { grade: error instanceof Wrong ? 'WRONG' : 'miss', why: error.message.split('\n')[0] };
  } finally {
    site.close();
    site.other.close();
    await agent?.stop();
  }
}

export default async function runCases(cases, { tools, only, verbose }) {
  const chosen = Object.entries(cases).filter(([name]) => new RegExp(only ?? '').test(name));
  if (!chosen.length) throw new Error(`no case matches ${only}`);
  let met = true;
  for (const tool of tools) {
    const count = { pass: 0, miss: 0, WRONG: 0 };
    for (const [name, spec] of chosen) {
      const { grade, why } = await verdict(tool, spec, verbose);
      count[grade]++;
      if (why) console.log(`  ${tool}: ${grade}: ${name}: ${why}`);
    }
    console.log(`${tool}: ${count.pass} of ${chosen.length} pass, ${count.miss} missed, ${count.WRONG} wrong`);
    if (tool === 'pilothouse') console.log(`${count.pass} passed, ${chosen.length - count.pass} failed`);
    if (tool === 'pilothouse') met = count.pass === chosen.length;
  }
  return met;
}
