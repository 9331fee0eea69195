// Four ordinary jobs on real apps. The agent knows only what the replies say; the app's own data gives the verdict.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { encode } from 'gpt-tokenizer';
import { scratch, startAgent } from '../agent.mjs';
import { user } from '../check.mjs';
import { startSite } from '../site.mjs';
import { TOOLS } from '../tools.mjs';

const PASSWORD = 'pilot-test-pw-1';
const SOURCE = '# demo\n\n- one\n  - two ("x") [a] {b}\n\tif (x) {\n\t\treturn 1;\n\t}\n\nZoë 東京 🙂  \n';
const PAGE = '====== Handbook ======\n\n  * First\n    * Nested\n';

/** Runs the program that START_APP names, as `START_APP NAME PORT DIR`, with fresh data. */
async function startApp(name) {
  const free = await startSite({});
  free.close();
  const dir = scratch();
  const server = spawn(process.env.START_APP, [name, new URL(free.url).port, dir], { stdio: 'ignore' });
  while (!(await fetch(free.url).then(() => true, () => false))) {
    assert.equal(server.exitCode, null, `${name} did not start`);
    await sleep(200);
  }
  const stop = async () => (server.kill('SIGKILL'), await once(server, 'exit'), fs.rmSync(dir, { recursive: true, force: true }));
  return { url: free.url, dir, stop };
}

/** Looks for a control in the replies so far, the latest first, and asks browser_find if none has shown it. */
function reader(agent) {
  let known = [];
  async function call(tool, args) {
    const reply = await agent.call(`browser_${tool}`, args);
    assert.ok(reply.ok, `${tool} ${JSON.stringify(args)}: ${reply.text}`);
    known = /^Opened /m.test(reply.text) ? [reply.text] : [reply.text, ...known];
    return reply.text;
  }
  const within = (text, name) => TOOLS.pilothouse.findRef(text, name);
  const ref = async name => known.map(text => within(text, name)).find(Boolean) ?? within(await call('find', { query: name.replace(/^<.*>/, '') }), name) ?? assert.fail(`no ref for ${name}`);
  const step = async ([action, name, value]) => ({ action, ref: await ref(name), ...{ type: { text: value }, select: { values: [value] } }[action] });
  return {
    call, ref,
    open: url => call('navigate', { url }),
    click: async name => call('click', { ref: await ref(name) }),
    async steps(...list) {
      const actions = [];
      for (const each of list) actions.push(await step(each));
      return call('actions', { actions });
    },
  };
}

const signIn = (a, name, button) => a.steps(['type', name, 'admin'], ['type', '>Password', '{{password}}'], ['click', button]);
const query = (file, sql) => execFileSync('python3', ['-c', 'import sqlite3, sys; print(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchone()[0])', file, sql], { encoding: 'utf8' }).trim();

async function django(a, { url, dir }) {
  await a.open(`${url}/admin/`);
  await signIn(a, '>Username', '<button>Log in');
  await a.click('/auth/user/add/');
  assert.match(await a.steps(['type', '>Username', 'nora.quist'], ['type', '>Password', '{{initial}}'], ['type', '>Password confirmation', '{{initial}}'], ['click', '<button>Save']), /^Message: .*added successfully/m);
  await a.call('scroll', { direction: 'down' });
  assert.match(await a.steps(['select', 'Available groups', 'Editors'], ['click', 'Choose selected groups'], ['click', '<button>Save']), /^Message: .*changed successfully/m);
  await a.call('type', { ref: await a.ref('<input>Search'), text: 'ben.', submit: true });
  await a.steps(['click', 'Select all objects'], ['select', '>Action', 'Delete selected users'], ['click', '<button>Run']);
  assert.match(await a.click('Yes, I’m sure'), /^Message: .*deleted 5 users/m);
  const db = `${dir}/db.sqlite3`;
  assert.equal(query(db, `select g.name from auth_group g, auth_user_groups m, auth_user u where g.id = m.group_id and u.id = m.user_id and u.username = 'nora.quist'`), 'Editors');
  assert.equal(query(db, `select count(*) || ' ' || sum(username like 'ben.%') from auth_user`), '57 0');
}

async function gitea(a, { url }) {
  await a.open(`${url}/user/login`);
  await signIn(a, '>Username', '<button>Sign In');
  await a.click('New Repository');
  await a.steps(['type', 'Repository Name', 'demo'], ['select', '<combobox>Issue Labels', 'Default'], ['click', 'Initialize Repository'], ['click', '<button>Create Repository']);
  await a.open(`${url}/admin/demo/issues/new`);
  await a.steps(['type', '>Title', 'Crash on start'], ['select', '<combobox>Labels', 'bug'], ['click', '<button>Create Issue']);
  const issue = await (await fetch(`${url}/api/v1/repos/admin/demo/issues/1`)).json();
  assert.deepEqual([issue.title, issue.labels.map(label => label.name)], ['Crash on start', ['bug']]);

  await a.open(`${url}/admin/demo/_edit/main/README.md`);
  await a.call('type', { ref: await a.ref('<editor>'), text: SOURCE });
  await a.click('<button>Commit Changes');
  assert.equal(await (await fetch(`${url}/admin/demo/raw/branch/main/README.md`)).text(), SOURCE);
}

async function dokuwiki(a, { url, dir }, home) {
  await a.open(`${url}/doku.php?id=handbook&do=login`);
  await signIn(a, '>Username', '<button>Log In');
  await a.click('Create this page');
  await a.call('type', { ref: await a.ref('<textarea>'), text: PAGE });
  const save = await a.ref('<button>Save');
  await a.click('Add Images');
  fs.writeFileSync(`${home}/plan.pdf`, '%PDF-1.4');
  await a.call('upload', { ref: await a.ref('<file'), paths: ['plan.pdf'] });
  await a.click('<button>Upload');
  await a.call('click', { ref: save });
  assert.equal(fs.readFileSync(`${dir}/data/pages/handbook.txt`, 'utf8'), PAGE);
  assert.equal(fs.readFileSync(`${dir}/data/media/plan.pdf`, 'utf8'), '%PDF-1.4');
}

async function nodeRed(a, { url, dir }) {
  await a.open(url);
  await signIn(a, '>Username', '<button>Login');
  const canvas = await a.ref('<svg>');
  await a.call('drag', { ref: await a.ref('<div>inject'), to: canvas, x: 150, y: 100 });
  await a.call('drag', { ref: await a.ref('<div>debug'), to: canvas, x: 450, y: 100 });
  await a.call('drag', { ref: await a.ref('port-output'), to: await a.ref('port-input') });
  assert.match(await a.click('>Deploy'), /Successfully deployed/);
  const nodes = JSON.parse(fs.readFileSync(`${dir}/flows.json`));
  assert.deepEqual(nodes.find(node => node.type === 'inject').wires, [[nodes.find(node => node.type === 'debug').id]]);
}

// With the tokens that an agent read to do each job with Playwright MCP.
const JOBS = [['django6', django, 28_100], ['gitea', gitea, 18_600], ['dokuwiki', dokuwiki, 31_200], ['node-red', nodeRed, 9100]];

export default async function apps({ only, verbose }) {
  assert.ok(process.env.START_APP, 'START_APP must name the program that starts an app');
  let [total, peer, met] = [0, 0, true];
  for (const [name, job, peerTokens] of JOBS.filter(([name]) => new RegExp(only ?? '').test(name))) {
    const app = await startApp(name);
    const env = { PILOTHOUSE_SECRETS: JSON.stringify({ password: PASSWORD, initial: 'Tulip-river-8812' }) };
    const agent = await startAgent('pilothouse', { env, answer: user('accept'), timeout: 60_000 });
    const failure = await job(reader(agent), app, agent.dir).catch(error => error);
    if (verbose) for (const c of agent.transcript) console.log(`> ${c.name} ${JSON.stringify(c.args)}\n${c.text}`);
    const tokens = agent.transcript.reduce((sum, { text }) => sum + encode(text).length, 0);
    console.log(`${name}: ${failure ? `FAILED: ${failure.message}` : 'done'}; ${agent.transcript.length} calls, ${tokens} tokens`);
    [total, peer, met] = [total + tokens, peer + peerTokens, met && !failure];
    await agent.stop();
    await app.stop();
  }
  console.log(`${total} tokens in all, ${(total / peer).toFixed(2)} of Playwright MCP's; the goal is 0.25`);
  return met && total <= peer / 4;
}
