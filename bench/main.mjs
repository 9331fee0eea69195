import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import runCases from './suites/cases.mjs';
import { PEERS } from './tools.mjs';

const { values, positionals: [suite] } = parseArgs({
  allowPositionals: true,
  options: { tool: { type: 'string' }, only: { type: 'string' }, size: { type: 'string' }, verbose: { type: 'boolean' } },
});
const file = dir => path.join(import.meta.dirname, dir, `${suite}.mjs`);
const everyTool = ['pilothouse', ...PEERS];
const groups = { all: everyTool, peers: PEERS };
const fallback = ['speed', 'tokens'].includes(suite) ? everyTool : ['pilothouse'];
const options = { ...values, tools: groups[values.tool] ?? values.tool?.split(',') ?? fallback };

let met;
if (fs.existsSync(file('cases'))) met = await runCases((await import(file('cases'))).default, options);
else if (fs.existsSync(file('suites'))) met = await (await import(file('suites'))).default(options);
else console.error('usage: run SUITE [--tool NAME,…|peers|all] [--only REGEX] [--size FACTOR] [--verbose]');
process.exit(met ? 0 : 1);
