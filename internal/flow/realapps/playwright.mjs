// The Django job as a developer would write it for Playwright, with no checks beyond its own waiting.
// It reads one JSON request a line until its input ends, and answers each with a number: a job's milliseconds, or a text's tokens.
import { createRequire } from 'node:module';
import readline from 'node:readline';

const [modules, executablePath] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const browser = await require('playwright-core').chromium.launch({ executablePath });
const page = await browser.newPage();

async function swap({ url, password, initial, user, group, leaver }) {
  if (page.url() !== 'about:blank') await page.goto(`${url}/admin/logout/`);
  const started = performance.now();
  await page.goto(`${url}/admin/`);
  await page.getByLabel('Username').fill('admin');
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('row', { name: 'Users' }).getByRole('link', { name: 'Add' }).click();
  await page.getByLabel('Username').fill(user);
  await page.getByLabel('Password:', { exact: true }).fill(initial);
  await page.getByLabel('Password confirmation').fill(initial);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page.locator('#id_groups_from').selectOption(group);
  await page.locator('#id_groups_add_link').click();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page.locator('#searchbar').fill(leaver);
  await page.locator('#searchbar').press('Enter');
  await page.waitForURL(/[?]q=/);
  await page.getByRole('row', { name: leaver }).getByRole('checkbox').check();
  await page.getByLabel('Action').selectOption('Delete selected users');
  await page.getByRole('button', { name: 'Go' }).click();
  await page.getByRole('button', { name: 'Yes, I’m sure' }).click();
  await page.getByText('Successfully deleted').waitFor();
  return performance.now() - started;
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(request.text === undefined ? await swap(request) : require('gpt-tokenizer').encode(request.text).length);
}
await browser.close();
