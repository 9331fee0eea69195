// How soon the server answers its handshake, and how much memory it holds before any browser runs. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { scratch } from '../agent.mjs';
import { TOOLS } from '../tools.mjs';

const ROUNDS = 21;
const [MAX_MS, MAX_MB] = [50, 40];
const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };

async function round(home) {
  const { command, args, env } = TOOLS.pilothouse.launch(home);
  const began = performance.now();
  const server = spawn(command, args, { env, cwd: home });
  const ask = (id, method, params) => (server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`), once(server.stdout, 'data'));
  await ask(1, 'initialize', hello);
  const ms = performance.now() - began;
  await ask(2, 'tools/list', {});
  const mb = Number(fs.readFileSync(`/proc/${server.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1]) / 1024;
  server.stdin.end();
  await once(server, 'exit');
  return { ms, mb };
}

export default async function start() {
  const home = scratch();
  const rounds = [];
  for (let i = 0; i < ROUNDS; i++) rounds.push(await round(home));
  fs.rmSync(home, { recursive: true });
  const [ms, mb] = ['ms', 'mb'].map(key => rounds.map(each => each[key]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`handshake after ${ms.toFixed(0)} ms (goal ${MAX_MS}); ${mb.toFixed(0)} MB resident at most (goal ${MAX_MB})`);
  return ms <= MAX_MS && mb <= MAX_MB;
}
