// The same calls through each way in, on a small page and a large one, and then each command once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startAgent } from '../agent.mjs';
import { says } from '../check.mjs';
import { news } from '../scale/jobs.mjs';
import { around, table } from '../scale/pages.mjs';
import { confined, shell } from '../scale/trial.mjs';
import { startSite } from '../site.mjs';
import { TOOLS } from '../tools.mjs';

const ROUNDS = { 100: 9, 50_000: 1 }; // By the page's elements.
const refOf = text => TOOLS.pilothouse.findRef(text, 'Add one') ?? text.match(/"ref":"(e\d+)","role":"button"/)[1];

const overMCP = client => {
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  return {
    open: url => call('browser_navigate', { url }),
    click: ref => call('browser_click', { ref }),
    find: query => call('browser_find', { query }),
    replay: flow => call('run_task', { flow }),
  };
};

const overShell = ({ run }) => ({
  open: url => run('browse', 'navigate', url),
  click: ref => run('browse', 'click', ref),
  find: query => run('browse', 'find', query),
  replay: flow => run('browse', 'run-task', '--flow', flow),
});

function overGo(program) {
  const answers = readline.createInterface(program.stdout)[Symbol.asyncIterator]();
  const ask = async request => (program.stdin.write(`${JSON.stringify(request)}\n`), (await answers.next()).value);
  return {
    open: url => ask({ action: { action: 'navigate', url } }),
    click: ref => ask({ action: { action: 'click', ref } }),
    find: find => ask({ find }),
    replay: flow => ask({ task: { flow } }),
  };
}

async function timeCalls(ways, agent, site) {
  console.log(`| ms | ${Object.keys(ways).join(' | ')} |\n|---|---|---|---|---|`);
  for (const [size, rounds] of Object.entries(ROUNDS)) {
    const [url, flow, times] = [`${site.url}/table?${size}`, `job${size}`, {}];
    await agent.click(refOf((await agent.open(url)).text));
    await agent.call('save_flow', { name: flow });
    for (let round = 0; round < rounds; round++) {
      for (const [name, way] of Object.entries(ways)) {
        const time = async (call, argument, expected) => {
          const start = performance.now();
          const text = await way[call](argument);
          ((times[call] ??= {})[name] ??= []).push(performance.now() - start);
          return says({ text }, expected), text;
        };
        await time('click', refOf(await time('open', url, /Add one/)), /1 in the basket/);
        await time('find', 'Wrap up', /e\d+/);
        await time('replay', flow, /"done"/);
      }
    }
    for (const [call, byWay] of Object.entries(times)) {
      const medians = Object.values(byWay).map(all => Math.round(all.sort((a, b) => a - b)[rounds >> 1]).toLocaleString('en'));
      console.log(`| ${call}, ${Number(size).toLocaleString('en')} elements | ${medians.join(' | ')} |`);
    }
  }
}

const commands = site => [
  '--version', 'init', 'setup --target=codex --location=local', 'install --target=claude --location=local', 'doctor --location=local',
  'uninstall --target=claude,codex --location=local', 'smoke run --real', 'run job100', 'runs', 'report', 'flow list', 'flow show job100', 'flow export job100',
  'flow import job.json --name copy', 'flow restore copy 1', 'flow remove copy', `research ${site.url}`, 'batch job100 --inputs rows.csv', 'demo',
];

export default async function ways() {
  const site = await startSite({ ...news(1), '/table': ({ url }) => around(table(url.search.slice(1))) });
  const agent = await startAgent('pilothouse', { env: confined(site), timeout: 120_000 });
  const cli = shell(agent.dir, site);
  const program = spawn(path.join(import.meta.dirname, '../../bin/goapi'), cli.options);
  const client = new Client({ name: 'bench', version: '1' });
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(`${await cli.listen('serve', '--http')}/mcp`)));
    await timeCalls({ 'MCP, stdio': overMCP(agent.client), 'MCP, HTTP': overMCP(client), '`browse`': overShell(cli), 'Go API': overGo(program) }, agent, site);
    fs.writeFileSync(`${agent.dir}/job.json`, await cli.run('flow', 'export', 'job100'));
    fs.writeFileSync(`${agent.dir}/rows.csv`, 'id\n1\n');
    console.log('\n| Command | ms |\n|---|---|');
    for (const line of commands(site)) {
      const start = performance.now();
      await cli.run(...line.split(' '));
      console.log(`| \`${line.match(/^(flow |smoke )?\S+/)[0]}\` | ${Math.round(performance.now() - start).toLocaleString('en')} |`);
    }
  } finally {
    await Promise.all([client.close(), cli.run('browse', 'close'), program.stdin.end(), once(program, 'exit')]);
    await cli.stop();
    await agent.stop();
    site.close();
  }
  return true;
}
