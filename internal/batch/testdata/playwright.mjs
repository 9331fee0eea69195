// The invoice job as a developer would write it for Playwright: a fresh context for each row, and no checks or records.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const [modules, executablePath, url, file, concurrency] = process.argv.slice(2);
const browser = await createRequire(`${modules}/`)('playwright-core').chromium.launch({ executablePath });
const rows = fs.readFileSync(file, 'utf8').split('\n').slice(1).map(line => line.split(','));

async function invoice([customer, amount]) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(url);
  await page.getByRole('row', { name: customer }).getByRole('link', { name: 'New invoice' }).click();
  await page.getByLabel('Amount').fill(amount);
  await page.getByLabel('Note').fill('March');
  await page.getByLabel('Currency').selectOption('EUR');
  await page.getByRole('button', { name: 'Save draft' }).click();
  await page.locator('#number').textContent();
  await context.close();
}

await Promise.all(Array.from({ length: Number(concurrency) }, async () => {
  while (rows.length > 0) await invoice(rows.shift());
}));
await browser.close();
