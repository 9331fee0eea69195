// One input at one size: a server of its own, and the time of each call.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { encode } from 'gpt-tokenizer';
import { startAgent } from '../agent.mjs';
import { miss } from '../check.mjs';
import { startSite } from '../site.mjs';
import { TOOLS } from '../tools.mjs';
import { cpuMs, watchMemory } from './meter.mjs';

const [MAX_TOKENS, MAX_BYTES] = [10_000, 50_000];

/** Settings that open this site and no other. */
export const confined = site => ({ PILOTHOUSE_ALLOW_PRIVATE: '0', PILOTHOUSE_ALLOWED_HOSTS: `${site.host},${new URL(site.crossUrl).host}` });

/** Runs commands in a folder, which is also their home. `listen` starts one that serves, and returns its address. */
export function shell(dir, site) {
  const { command, env } = TOOLS.pilothouse.launch(dir);
  const options = { cwd: dir, env: { PATH: process.env.PATH, HOME: dir, ...env, ...confined(site) }, maxBuffer: 1 << 28 };
  const servers = [];
  return {
    options,
    run: async (...words) => (await promisify(execFile)(command, words, options)).stdout,
    listen: (...words) => new Promise((found, failed) => {
      const server = spawn(command, [...words, '--port', '0'], options).on('exit', () => failed(new Error(`${words} ended`)));
      servers.push(server);
      for (const output of [server.stdout, server.stderr]) output.on('data', text => String(text).match(/http:\/\/[\d.]+:\d+/)?.forEach(found));
    }),
    stop: () => Promise.all(servers.map(server => server.kill() && once(server, 'exit'))),
  };
}

export async function trial(input, n, verbose) {
  const site = await startSite({ ...input.routes(n), '/warm': 'Ready' });
  const agent = await startAgent('pilothouse', { env: { ...confined(site), ...input.env?.(n) }, timeout: 180_000 });
  const { tools } = await agent.client.listTools();
  const { run, listen, stop } = shell(agent.dir, site);
  await agent.open(`${site.url}/warm`);
  const [calls, faults, memory] = [new Map(), [], watchMemory()];

  async function time(label, work) {
    const [cpu, start] = [cpuMs(), performance.now()];
    const result = await work();
    calls.set(label, { ms: Math.round(performance.now() - start), cpu: Math.max(cpuMs() - cpu, 0) });
    memory.sample();
    return result;
  }
  function check(label, text, expected, ok = true) {
    if (verbose) console.log(`> ${label}\n${text.slice(0, 1500)}`);
    if (!ok || !expected.test(text)) faults.push(`${label} at ${n}: ${JSON.stringify(text.slice(0, 300))}`);
  }
  async function call(name, args, expected, label = name) {
    const reply = await time(label, () => agent.call(tools.some(tool => tool.name === name) ? name : `browser_${name}`, args));
    check(label, reply.text, expected, reply.ok || expected.source.startsWith('^REFUSED'));
    const [bytes, tokens] = [Buffer.byteLength(reply.text), encode(reply.text, { allowedSpecial: 'all' }).length];
    if (bytes > MAX_BYTES || tokens > MAX_TOKENS) faults.push(`${label} at ${n}: a reply of ${bytes} bytes and ${tokens} tokens`);
    return reply;
  }
  const command = async (line, expected) => check(line, await time(line, () => run(...line.split(' '))), expected);
  const ref = ({ text }, name) => TOOLS.pilothouse.findRef(text, name) ?? miss(true, `no ref for "${name}"`);

  try {
    await input.run({ agent, site, dir: agent.dir, time, call, command, listen, ref }, n);
  } catch (error) {
    faults.push(`at ${n}: ${error.message}`);
  }
  const peak = memory.stop();
  await Promise.all([stop(), agent.stop()]);
  site.close();
  return { calls, faults, peak };
}
