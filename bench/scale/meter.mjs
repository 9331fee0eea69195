// Processor time and peak memory of the programs that this one has started. Linux only.
import fs from 'node:fs';

const MS_PER_TICK = 10;

function read(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // It has just ended.
  }
}

function descendants() {
  const all = fs.readdirSync('/proc').filter(Number).map(pid => {
    const [, name, rest = ''] = read(pid, 'stat').match(/\((.*)\) (.*)/) ?? [];
    const fields = rest.split(' ').map(Number);
    return { pid: Number(pid), name, parent: fields[1], own: fields[11] + fields[12], ended: fields[13] + fields[14] };
  });
  const tree = [{ ...all.find(each => each.pid === process.pid), own: 0 }];
  for (const { pid } of tree) tree.push(...all.filter(each => each.parent === pid));
  return tree;
}

export const cpuMs = () => descendants().reduce((sum, { own, ended }) => sum + own + ended, 0) * MS_PER_TICK;

/** Follows the peak megabytes of Pilothouse and of the browser's largest process, also between calls of `sample`. */
export function watchMemory() {
  const peak = { own: 0, browser: 0 };
  const sample = () => {
    for (const { pid, name } of descendants().slice(1)) {
      const kind = name === 'pilothouse' ? 'own' : 'browser';
      peak[kind] = Math.max(peak[kind], Math.round(Number(read(pid, 'status').match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) / 1024));
    }
  };
  const timer = setInterval(sample, 500);
  return { sample, stop: () => (clearInterval(timer), peak) };
}
