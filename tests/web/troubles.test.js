// What goes wrong, who may see what, and text that is not what it looks like.

import assert from 'node:assert/strict';
import { settled, signIn } from './browser.js';
import { assertAccessible, download, pageTests, press, shows, uploadChanged } from './fixture.js';

const MARKUP = '<img/src=x/onerror=alert(1)><b>bold</b>';
const FORMULA = '=1+2';

async function assertStaysText(page) {
  await shows(page.locator('main'), MARKUP);
  await settled(page);
  assert.equal(await page.locator('b, [onerror]').count(), 0);
}

pageTests('troubles', (test) => {
  test('an import that fails says why, and the next try takes its name', async ({ page, open }) => {
    await open('datasets');
    await shows(page, 'No datasets yet');
    await press(page, 'Upload a dataset');
    const choose = (text) =>
      page
        .getByLabel('Files')
        .setInputFiles({ name: 'links.tsv', mimeType: 'text/plain', buffer: Buffer.from(text) });
    await page.getByLabel('Kind').selectOption('network');
    await choose('A\tB\nB\tC\nC\n');
    await press(page, 'Upload');
    await shows(page.getByRole('alert'), 'links.tsv, line 3');
    await assertAccessible(page);
    await choose('A\tB\nB\tC\nC\tNA\n');
    await press(page, 'Upload');
    await shows(page.getByRole('row', { name: /^1 / }), 'Rows without two genes');
    await press(page, 'Done');
    await press(page, 'links', 'link');
    await shows(page, '2 edges');
    await assertAccessible(page);
    await press(page, 'Delete');
    await press(page, 'Delete the dataset');
    await shows(page, 'No datasets yet');
  });

  test('a job shows its progress, and can be cancelled', async ({ page, open, user }) => {
    const job = await user.runExample('scan', {
      parameters: { kernel: 'poly', fdr: 0.0001 },
      wait: 0,
    });
    await open(`jobs/${job.id}`);
    await shows(page, /^\d+% · /);
    await shows(page, 'the time left can grow');
    await assertAccessible(page);
    await press(page, 'Cancel');
    await press(page, 'Cancel the job');
    await shows(page, 'This job was cancelled');
    assert.equal((await user.send('GET', `jobs/${job.id}`)).status, 'cancelled');
  });

  test('a job that fails says why', async ({ page, open, user }) => {
    const job = await user.runExample('scan', { parameters: { traits: ['grwoth'] } });
    await open(`jobs/${job.id}`);
    await shows(page.getByRole('alert'), /grwoth.*growth/);
  });

  test('a revoked token leads to signing in, and a new one back', async ({
    page,
    open,
    user,
    daemon,
  }) => {
    const job = await user.runExample('rank');
    await open(`jobs/${job.id}`);
    await settled(page);
    await daemon.admin.send('DELETE', `users/${user.name}/tokens`);
    await press(page, 'Tables', 'link');
    await shows(page, 'You have been signed out');
    const stored = await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
    assert.ok(!stored.includes(user.token));
    await assertAccessible(page);
    await page.getByLabel('Token').fill(user.token);
    await press(page, 'Sign in');
    await shows(page, 'The server does not know this token');
    await signIn(page, (await daemon.admin.send('POST', `users/${user.name}/tokens`, {})).token);
    await shows(page, '40 rows');
  });

  test('signing out ends the other tabs too', async ({ page, daemon, user }) => {
    await page.goto(daemon.url);
    await page.getByLabel('Stay signed in').check();
    await signIn(page, user.token);
    const [other] = await Promise.all([
      page.waitForEvent('popup'),
      page.evaluate(() => void window.open(location.href)),
    ]);
    await shows(other, 'No jobs yet');
    await press(page, 'Sign out');
    await other.getByLabel('Token').waitFor();
    assert.equal(await other.evaluate(() => sessionStorage.length + localStorage.length), 0);
  });

  test('checks of a form do not pile up, and outlast a busy server', async ({
    page,
    open,
    user,
  }) => {
    const job = await user.runExample('rank');
    const checks = [];
    const nextCheck = async (count) => {
      while (checks.length < count) await page.waitForTimeout(10);
      return checks[count - 1];
    };
    await page.route(/dry_run/, (route) => void checks.push(route));
    await open(`new/rank?from=${job.id}`);
    const first = await nextCheck(1);
    await press(page, 'Jobs', 'link');
    await shows(page, 'Start an analysis');
    await page.goBack();
    await page.getByLabel('Smallest pathway').pressSequentially('12', { delay: 700 });
    assert.equal(checks.length, 1);
    await first.continue();
    await (await nextCheck(2)).fulfill({ status: 429 });
    const last = await nextCheck(3);
    assert.equal(last.request().postDataJSON().parameters.min_pathway_size, 12);
    await last.continue();
    await shows(page, 'The inputs fit together');
  });

  test('an address opens for a colleague once the job is shared', async ({
    page,
    open,
    user,
    daemon,
  }) => {
    const colleague = await daemon.newUser({ groups: ['lab'] });
    const become = async ({ token }) => {
      await press(page, 'Sign out');
      await signIn(page, token);
    };
    await open(`jobs/${(await user.runExample('rank')).id}?view=table&search=flint`);
    await become(colleague);
    await shows(page, 'Nothing is here');
    await become(user);
    await press(page, 'Share');
    assert.equal(await page.getByLabel('Address').inputValue(), page.url());
    await page.getByLabel('lab', { exact: true }).check();
    await assertAccessible(page);
    await press(page, 'Save');
    await shows(page, 'Shared with lab');
    await become(colleague);
    await shows(page, 'Flint transport');
    assert.equal(await page.getByRole('button', { name: 'Delete' }).count(), 0);
    await press(page, 'Jobs', 'link');
    await shows(page.getByRole('table'), user.name);
    await assertAccessible(page);
  });

  test('gene and trait names that look like markup stay text', async ({ page, open, user }) => {
    const rename = (text) => text.replaceAll('DIMI8', MARKUP);
    const inputs = {
      genes: await uploadChanged(user, 'genes', 'genes.tsv', rename),
      network: await uploadChanged(user, 'network', 'network.tsv', rename),
      phenotypes: await uploadChanged(user, 'table', 'traits.tsv', (text) =>
        text.replace('growth', `${MARKUP}&a=?#`),
      ),
    };
    const job = await user.runExample('scan', { inputs, parameters: { permutations: 5 } });
    await open(`jobs/${job.id}?${new URLSearchParams({ trait: `${MARKUP}&a=?#` })}`);
    await shows(page.getByRole('heading'), `for ${MARKUP}&a=?#`);
    await press(page, MARKUP, 'link');
    await page.getByRole('dialog', { name: MARKUP }).waitFor();
    await settled(page);
    assert.equal(await page.locator('b, [onerror]').count(), 0);
  });

  test('pathway names that look like markup or formulas stay text', async ({
    page,
    open,
    user,
  }) => {
    const rename = (text) =>
      text.replace('Flint transport', MARKUP).replace(/^(EXP01\t)[^\t]*/m, `$1${FORMULA}`);
    const inputs = { pathways: await uploadChanged(user, 'pathways', 'pathways.gmt', rename) };
    await open(`jobs/${(await user.runExample('rank', { inputs })).id}`);
    await assertStaysText(page);
    await press(page, 'Tables', 'link');
    await assertStaysText(page);
    const { text } = await download(page, /^CSV/);
    assert.match(text, /EXP01,"?'=1\+2/);
  });

  test('a job type’s script that did not arrive is fetched again', async ({
    page,
    daemon,
    user,
  }) => {
    await page.route('**/analyses/rank/page.js', (route) => route.abort(), { times: 1 });
    await page.goto(daemon.url);
    await page.getByLabel('Token').fill(user.token);
    await press(page, 'Sign in');
    await press(page, 'Try again');
    await shows(page, 'Run the example ranking');
  });

  test('the policy stops a script that would write markup', async ({ page, open, faults }) => {
    await open();
    await assert.rejects(
      page.evaluate(() => (document.body.innerHTML = '<b>bold</b>')),
      /TrustedHTML/,
    );
    while (faults.length === 0) await page.waitForTimeout(10);
    assert.deepEqual(faults.splice(0), ['a violation of require-trusted-types-for']);
  });
});
