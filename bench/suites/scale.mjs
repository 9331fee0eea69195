// Every tool on an input of the usual size, and of ten times that. Growth is judged by processor time, which other
// work on the machine disturbs less than it does the clock.
import jobs from '../scale/jobs.mjs';
import pages from '../scale/pages.mjs';
import { trial } from '../scale/trial.mjs';

const FACTOR = 10;
const MAX_GROWTH = 15;
// A shorter time is mostly noise, and counts as this.
const MIN_CPU_MS = 60;

const figure = n => n?.toLocaleString('en') ?? 'failed';
const pair = (a, b) => `${figure(a)} → ${figure(b)}`;

export async function compare(inputs, { only, verbose, size = 1 }) {
  const summary = ['| Input | Size | Slowest call | Its processor ms | Worst growth | Pilothouse, MB | Browser, MB |', '|---|---|---|---|---|---|---|'];
  const faults = [];
  for (const [name, input] of Object.entries(inputs).filter(([name]) => new RegExp(only ?? '').test(name))) {
    const n = input.usual * size;
    const [usual, large] = [await trial(input, n, verbose), await trial(input, n * FACTOR, verbose)];
    const rows = [...large.calls].map(([label, after]) => {
      const before = usual.calls.get(label) ?? {};
      return { label, before, after, growth: after.cpu / Math.max(before.cpu, MIN_CPU_MS) };
    });
    console.log(`\n${`${name}: ${pair(n, n * FACTOR)}`.padEnd(52)}${'ms'.padStart(10)}${'processor ms'.padStart(18)}  growth`);
    for (const { label, before, after, growth } of rows) {
      console.log(`  ${label.padEnd(42)}${pair(before.ms, after.ms).padStart(18)}${pair(before.cpu, after.cpu).padStart(18)}${growth.toFixed(1).padStart(8)}`);
    }
    const memory = ['own', 'browser'].map(kind => ({ label: `${kind} memory`, growth: large.peak[kind] / usual.peak[kind], text: pair(usual.peak[kind], large.peak[kind]) }));
    const steep = [...rows, ...memory].filter(row => row.growth > MAX_GROWTH).map(row => `${row.label} grows ${row.growth.toFixed(0)} times`);
    faults.push(...[...usual.faults, ...large.faults, ...steep].map(fault => `${name}: ${fault}`));
    const [slowest] = rows.toSorted((a, b) => b.after.cpu - a.after.cpu);
    const worst = Math.max(...rows.map(row => row.growth));
    summary.push(`| ${[name, pair(n, n * FACTOR), slowest?.label, pair(slowest?.before.cpu, slowest?.after.cpu), worst.toFixed(1), ...memory.map(row => row.text)].join(' | ')} |`);
  }
  console.log(['', ...summary, '', ...faults.map(fault => `FAILED ${fault}`)].join('\n'));
  return faults.length === 0;
}

export default options => compare({ ...pages, ...jobs }, options);
