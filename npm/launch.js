#!/usr/bin/env node
// Starts the binary for this machine, and passes on its streams, signals and exit status.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { fileURLToPath } from 'node:url';

const windows = process.platform === 'win32';
const binary = fileURLToPath(new URL(`bin/${process.platform}-${process.arch}/pilothouse${windows ? '.exe' : ''}`, import.meta.url));

// A terminal sends Ctrl-C to the child too. Passing it on would be a second one, which cuts the clean-up short.
const getsInterruptsItself = windows || [0, 1, 2].some(isatty);

const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
process.on('SIGINT', () => getsInterruptsItself || child.kill('SIGINT'));
for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
child.on('error', error => {
  console.error(`pilothouse: cannot start the program for ${process.platform}-${process.arch}: ${error.message}`);
  process.exit(1);
});
child.on('exit', (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
