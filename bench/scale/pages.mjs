// Large pages. Each has the same few controls before and after its bulk, and gets the same calls.

export const times = (n, make) => Array.from({ length: Math.ceil(n) }, (_, i) => make(i)).join('');
const WORDS = 'harbour ferry tide cargo pilot anchor berth crane signal channel dredger quay'.split(' ');
export const sentence = i => `The ${WORDS[i % 12]} office said that ${1000 + i} ${WORDS[(i * 7) % 11]} loads passed the ${WORDS[(i * 5) % 9]} in that week. `;

export const around = bulk => `<h1>Stock</h1><input aria-label=Remark> <button onclick="out.textContent = ++window.count + ' in the basket'">Add one</button>
  <p id=out></p><script>window.count = 0</script>${bulk}<p>That is everything.</p><button onclick="this.after('Wrapped up')">Wrap up</button>`;

/** Opens the page, reads it in every way, acts at both ends, and replays that as a flow. */
async function everyCall({ call, ref, site }) {
  const screen = await call('navigate', { url: site.url }, /Add one/);
  await call('snapshot', {}, /Add one/);
  await call('snapshot', { whole_page: true }, /Wrap up|CUT/, 'whole snapshot');
  await call('type', { ref: ref(screen, 'Remark'), text: 'urgent' }, /urgent/);
  await call('press', { key: 'End' }, /./);
  await call('click', { ref: ref(screen, 'Add one') }, /1 in the basket/);
  await call('scroll', { direction: 'down' }, /Page:/);
  await call('get_text', {}, /Stock/);
  await call('wait', { text: 'That is everything' }, /./);
  await call('query', { expression: 'document.querySelectorAll("*").length' }, /^\d+$/);
  await call('screenshot', {}, /^$/);
  const found = await call('find', { query: 'wrap up button' }, /^\[e\d+\]<button>Wrap up/);
  await call('click', { ref: ref(found, 'Wrap up') }, /Wrapped up/, 'click at the end');
  await call('save_flow', { name: 'job', inputs: { remark: 'urgent' } }, /Wrap up/);
  await call('run_task', { flow: 'job', input: { remark: 'late' } }, /"status":"done"/, 'replay');
  await call('run_task', { goal: `Extract the text of ${site.url}` }, /"status":"done"/, 'extract');
}

export const page = (usual, bulk, more = {}) => ({ usual, routes: n => ({ '/': () => around(bulk(n)), ...more }), run: everyCall });

const nested = (depth, inner) => `${'<div>'.repeat(depth)}${inner}${'</div>'.repeat(depth)}`;
const frame = origin => i => `<iframe src="${origin}/framed?${i}" width=190 height=100></iframe>`;
const framed = { '/framed': ({ url }) => `<button>Frame ${url.search}</button>${times(20, i => `<p>${sentence(i)}`)}` };
const shadows = mode => n => `<script>customElements.define('x-level', class extends HTMLElement { connectedCallback() {
  const depth = Number(this.title);
  this.attachShadow({ mode: '${mode}' }).innerHTML = depth ? '<x-level title=' + (depth - 1) + '><slot></slot></x-level>' : '<p><slot></slot> <button>Open</button></p>';
} })</script>${times(n / 20, i => `<x-level title=19>Parcel ${i}</x-level>`)}`;

export const table = n => `<table>${times(n / 7, i => `<tr><td><input type=checkbox><td><a href=/item/${i}>Item ${i}</a><td>$${i}.50<td>${WORDS[i % 12]}`)}</table>`;

export default {
  'a table, elements': page(5000, table),
  'a table of figures, cells': page(2000, n => `<table>${times(n / 10, row => `<tr>${times(10, i => `<td>${(row * i) % 13}`)}`)}</table>`),
  'flat divs, elements': page(5000, n => times(n, i => `<div>Entry ${i}</div>`)),
  'divs 250 deep, elements': page(5000, n => times(n / 250, i => nested(249, `<a href=/${i}>Leaf ${i}</a>`))),
  'buttons of one name': page(1000, n => times(n, () => '<button>Edit</button> ')),
  'a form, fields': page(500, n => `<form>${times(n, i => `<div><label for=f${i}>Field ${i}</label> <input id=f${i} name=f${i}></div>`)}</form>`),
  'a chart, points': page(1000, n => `<svg width=1200 height=3000><g>${times(n, i => `<circle cx=${(i * 37) % 1200} cy=${(i * 91) % 3000} r=4 cursor=pointer />`)}<text y=20>Tides</text></g></svg>`),
  'one text node, characters': page(200_000, n => `<p>${times(n / 70, sentence)}</p>`),
  'open shadow roots, 20 deep': page(500, shadows('open')),
  // With fewer, the first snapshot finds them all, and the whole snapshot has none left to open.
  'closed shadow roots, 20 deep': page(2000, shadows('closed')),
  'frames of the same site': page(3, n => times(n, frame('')), framed),
  'frames of another site': { ...page(3), routes: n => ({ '/': ({ site }) => around(times(n, frame(site.crossUrl))), ...framed }) },
  'cells that change 10 times a second': page(200, n => `<div id=board>${times(n, i => `<div>Share ${i}: <b>0</b></div>`)}</div>
    <script>setInterval(() => board.querySelectorAll('b').forEach(b => { b.textContent = (Math.random() * 99).toFixed(2) }), 100)</script>`),
};
