// Large inputs other than a page's bulk.
import fs from 'node:fs';
import { around, sentence, times } from './pages.mjs';

const DONE = /"status":"done"/;

const list = (usual, markup) => ({
  usual,
  routes: n => ({ '/': around(markup(n)) }),
  async run({ call, ref, site }, n) {
    const port = ref(await call('navigate', { url: site.url }, /Port/), 'Port');
    await call('select', { ref: port, values: [`Quay ${n - 2}`] }, new RegExp(`Quay ${n - 2}`));
    await call('save_flow', { name: 'job', inputs: { port: `Quay ${n - 2}` } }, /port/);
    await call('select', { ref: port, values: ['Nowhere'] }, /^REFUSED \(no such option\)/, 'select a missing one');
    await call('run_task', { flow: 'job', input: { port: `Quay ${n - 3}` } }, DONE, 'replay');
  },
});

/** Replays a click on one of many namesakes, which no input picks. */
const namesakes = (place, entry) => ({
  usual: 300,
  routes: n => ({ '/': times(n, entry), '*': '<h1>Opened</h1>' }),
  async run({ call, ref, site }, n) {
    await call('navigate', { url: site.url }, /Open/);
    await call('click', { ref: ref(await call('find', { query: `open part ${place(n)}` }, /Open/), 'Open') }, /Opened/);
    await call('save_flow', { name: 'job' }, /Open/);
    await call('run_task', { flow: 'job' }, DONE, 'replay');
  },
});

function pdf(pages) {
  const text = page => `BT /F 9 Tf 30 760 Td 12 TL ${times(50, i => `(${sentence(page * 50 + i)}) Tj T* `)}ET`;
  const objects = times(pages, i => `${10 + 2 * i} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${11 + 2 * i} 0 R/Resources<</Font<</F 3 0 R>>>>>> endobj
${11 + 2 * i} 0 obj <</Length ${text(i).length}>> stream\n${text(i)}\nendstream endobj\n`);
  const file = `%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[${times(pages, i => `${10 + 2 * i} 0 R `)}]/Count ${pages}>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Courier>> endobj\n${objects}trailer <</Root 1 0 R>>\n%%EOF`;
  return ({ res }) => void res.writeHead(200, { 'content-type': 'application/pdf' }).end(file);
}

const article = (title, paragraphs, from = 0) => `<article><h1>${title}</h1><p>By Port Office</p>${times(paragraphs, i => `<p>${times(4, j => sentence(from + i * 4 + j))}</p>`)}</article>`;
export const news = n => ({
  '/': times(n * 10, i => `<article><h2><a href=/news/harbour-report-for-week-${i}>The harbour's report on the traffic of week ${i}</a></h2></article>`),
  '*': ({ url }) => article(`Report ${url.pathname.slice(6)}`, 15, 100 * url.pathname.match(/\d*$/)[0]),
});

/** Sends notes as a toolbar does: on one button, and an error with a request to repair it. */
async function sendNotes({ site, bridge }, n) {
  const trace = { url: `${site.url}/`, viewport: { width: 1280, height: 720 }, trail: { url: `${site.url}/`, steps: [] }, hints: [] };
  const item = (id, type, status, evidence, more) => ({ id, type, status, statusAt: 1, createdAt: 1, updatedAt: 1, replies: [], evidence, trace: { ...trace, ...more } });
  const note = i => item(`note${i}`, 'annotation', 'pending', { comment: sentence(i), elementName: 'button' }, {
    markup: { tag: 'button', attributes: { class: 'action' }, text: `Order part ${i}`, ownText: `Order part ${i}` },
    anchor: { within: [], unique: [], path: 'button', tag: 'button', classes: [], text: 'Add one', around: '', alone: false },
    look: { text: 'Add one', style: {}, box: { left: 0, top: 0, width: 60, height: 20 } },
  });
  const items = [
    ...Array.from({ length: n - 2 }, (_, i) => note(i)),
    item('error', 'stability', 'open', { title: 'Out of stock' }, { fault: { kind: 'error', message: 'Out of stock' } }),
    item('repair', 'repair', 'requested', { stabilityItemId: 'error' }),
  ];
  for (let since = 0; items.length; ) {
    const body = JSON.stringify({ version: 1, origin: site.url, since, packet: { schema: 'devpilot.task-packet/v2' }, items: items.splice(0, 100) });
    since = (await (await fetch(`${bridge}/sync`, { method: 'POST', headers: { 'content-type': 'application/json' }, body })).json()).revision;
  }
}

const feedback = (usual, notes, files) => ({
  usual,
  routes: () => ({ '/': around('') }),
  async run({ call, time, listen, site, dir }, n) {
    for (let i = 0; i < files(n); i++) {
      fs.mkdirSync(`${dir}/app/src/${i % 50}`, { recursive: true });
      fs.writeFileSync(`${dir}/app/src/${i % 50}/part${i}.html`, `${times(40, j => `<p class=line>${sentence(j)}</p>\n`)}<button class=action>Order part ${i}</button>`);
    }
    const bridge = await listen('bridge');
    await call('feedback_register_workspace', { rootPath: `${dir}/app` }, /app/);
    await call('feedback_auto_discover_workspaces', {}, /app/);
    await time('sync', () => sendNotes({ site, bridge }, notes(n)));
    await call('feedback_watch', { timeoutSeconds: 1, batchWindowSeconds: 0 }, /note0/);
    await call('feedback_list_sessions', {}, new RegExp(`"openCount":${notes(n)}`));
    await call('feedback_get_session_task_packet', {}, /part1\.html/);
    await call('feedback_get_agent_playbook', {}, /modes/);
    await call('feedback_reply', { id: 'note1', message: 'On it', claim: true }, /acknowledged/);
    await call('feedback_verify', { id: 'note1' }, /verdict/);
    await call('feedback_resolve', { id: 'note1' }, /resolved/);
    await call('feedback_complete_repair_request', { id: 'repair', dismiss: true, summary: 'Meant' }, /dismissed/);
  },
});

export default {
  'a select, options': list(1000, n => `<select aria-label=Port>${times(n, i => `<option>Quay ${i}`)}</select>`),
  'a select of many, values': {
    usual: 500,
    routes: n => ({ '/': `<select multiple aria-label=Port>${times(n * 2, i => `<option>Quay ${i}`)}</select>` }),
    async run({ call, ref, site }, n) {
      const port = ref(await call('navigate', { url: site.url }, /Port/), 'Port');
      await call('select', { ref: port, values: Array.from({ length: n }, (_, i) => `Quay ${i * 2}`) }, /Quay 0, Quay 2/);
    },
  },
  'a custom list, options': list(1000, n => `<button id=port role=combobox aria-label=Port aria-controls=ports onclick="ports.hidden = !ports.hidden">None</button>
    <ul id=ports role=listbox hidden style="height: 200px; overflow: auto" onclick="port.textContent = event.target.textContent; this.hidden = true">${times(n, i => `<li role=option>Quay ${i}`)}</ul>`),
  'namesakes under headings': namesakes(n => n - 2, i => `<h2>Part ${i}</h2><button onclick="this.after('Opened')">Open</button>`),
  'namesakes in running text': namesakes(() => 9, i => `Part ${i} <a href=/part/${i}>Open</a><br>`),
  tabs: {
    usual: 3,
    routes: () => ({ '*': around('') }),
    async run({ call, time, ref, site, agent }, n) {
      await time('open them all', async () => {
        for (let i = 0; i < n; i++) await agent.call('browser_tabs', { open: `${site.url}/${i}` });
      });
      await call('tabs', {}, new RegExp(`t${n}`));
      const screen = await call('tabs', { switch_to: 't2' }, /Add one/, 'switch');
      await call('click', { ref: ref(screen, 'Add one') }, /1 in the basket/);
      await call('close', {}, /./);
    },
  },
  'a PDF, pages': {
    usual: 50,
    routes: n => ({ '/first.pdf': pdf(1), '/report.pdf': pdf(n) }),
    async run({ call, site }) {
      await call('run_task', { goal: `Extract the text of ${site.url}/first.pdf` }, DONE, 'compile the reader');
      await call('navigate', { url: `${site.url}/report.pdf` }, /PDF/);
      await call('get_text', {}, /1000 harbour loads/);
      await call('get_text', { from: 100_000 }, /loads/, 'read on');
      await call('run_task', { input: { url: `${site.url}/report.pdf` }, articleMode: true }, DONE, 'article');
    },
  },
  'typed text, characters': {
    usual: 20_000,
    routes: () => ({ '/': '<textarea aria-label=Letter onkeydown=""></textarea><div contenteditable aria-label=Draft style="height: 200px; overflow: auto"></div>' }),
    async run({ call, ref, site }, n) {
      const screen = await call('navigate', { url: site.url }, /Letter/);
      const text = times(n / 70, i => `${sentence(i).trim()}\n`).trim();
      for (const name of ['Letter', 'Draft']) await call('type', { ref: ref(screen, name), text }, /^(?!Error|REFUSED)/, `type a ${name.toLowerCase()}`);
      await call('get_text', { selector: 'textarea' }, /^The harbour/);
    },
  },
  'an article, paragraphs': {
    usual: 500,
    routes: n => ({ '/': article('A year in the harbour', n) }),
    run: ({ call, site }) => call('run_task', { input: { url: site.url }, articleMode: true, includeEvidence: true }, DONE, 'article'),
  },
  'one paragraph, links': {
    usual: 1000,
    routes: n => ({ '/': `<p>${times(n, i => `${sentence(i)}<a href=/${i}>More</a> `)}` }),
    run: ({ call, site }) => call('run_task', { goal: `Extract the text of ${site.url}` }, DONE, 'extract'),
  },
  'a table to extract, rows': {
    usual: 1000,
    routes: n => ({ '/': `<table><tr><th>Item<th>Price${times(n, i => `<tr><td>Item ${i}<td>${i}.50`)}</table>` }),
    run: ({ call, site }) => call('run_task', { goal: `Get the table at ${site.url}` }, DONE, 'extract'),
  },
  'research, articles': { usual: 3, routes: news, run: ({ call, site }, limit) => call('research_site', { url: site.url, topic: 'harbour', limit }, DONE) },
  secrets: {
    usual: 20,
    env: n => ({ PILOTHOUSE_SECRETS: `{${times(n, i => `"key${i}": "${btoa(i * 7919)}-hush-${i * 31}x",`).slice(0, -1)}}` }),
    routes: () => ({ '/': around(article('News', 500)) }),
    async run({ call, ref, site }) {
      const screen = await call('navigate', { url: site.url }, /Remark/);
      await call('query', { expression: 'document.title' }, /Fixture/);
      await call('type', { ref: ref(screen, 'Remark'), text: '{{key7}}' }, /^(?![^]*hush)/);
      await call('get_text', {}, /harbour/);
    },
  },
  'a flow, steps': {
    usual: 20,
    routes: () => ({ '/': around('') }),
    async run({ call, time, ref, site, agent }, n) {
      const screen = await call('navigate', { url: site.url }, /Remark/);
      const pair = i => [{ action: 'type', ref: ref(screen, 'Remark'), text: `Crate ${i}` }, { action: 'click', ref: ref(screen, 'Add one') }];
      const actions = Array.from({ length: n / 2 }, (_, i) => pair(i)).flat();
      await time('actions', async () => {
        while (actions.length) await agent.call('browser_actions', { actions: actions.splice(0, 10) });
      });
      await call('save_flow', { name: 'job', inputs: { first: 'Crate 0' } }, /first/);
      await call('run_task', { flow: 'job', input: { first: 'Ada' } }, new RegExp(`"actions":${n + 1}`), 'replay');
      for (const tool of ['status', 'init_project', 'agent_instructions']) await call(tool, {}, /./);
    },
  },
  'files, dialogs, drags and logs': {
    usual: 1000,
    routes: n => ({ '/': `<input type=file aria-label=Scan><button onclick="confirm('Sure? '.repeat(${n}))">Ask</button>
      <button draggable=true>Crate</button><button ondragover="return false" ondrop="this.after('Stowed')">Hold</button>
      ${times(n, i => `<p>${sentence(i)}`)}<script>for (let i = 0; i < ${n}; i++) console.log('Line', i)</script>` }),
    async run({ call, ref, site, dir }, n) {
      fs.writeFileSync(`${dir}/scan.txt`, times(n * 100, sentence));
      const screen = await call('navigate', { url: site.url }, /Crate/);
      await call('log', {}, new RegExp(`Line ${n - 1}`));
      await call('upload', { ref: ref(screen, 'Scan'), paths: ['scan.txt'] }, /scan.txt/);
      await call('click', { ref: ref(screen, 'Ask') }, /DIALOG/);
      await call('dialog', { accept: true }, /./);
      await call('drag', { ref: ref(screen, 'Crate'), to: ref(screen, 'Hold') }, /Stowed/);
      await call('resume', { timeout_s: 1 }, /./);
    },
  },
  notes: feedback(100, n => n, () => 100),
  'source files': feedback(1000, () => 20, n => n),
  'a CSV file, rows': {
    usual: 20_000,
    routes: () => ({ '/': around('') }),
    async run({ agent, command, ref, site, dir }, n) {
      await agent.type(ref(await agent.open(site.url), 'Remark'), 'urgent');
      await agent.call('save_flow', { name: 'job', inputs: { remark: 'urgent' } });
      fs.writeFileSync(`${dir}/rows.csv`, `id,remark\n${times(n, i => `${i},"${sentence(i)}"\n`)}`);
      await command('batch job --inputs rows.csv --dry-run', new RegExp(`${999 + n} `));
    },
  },
};
