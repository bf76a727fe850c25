// Signing out, sharing, names, and the administrators' page.

import assert from 'node:assert/strict';
import { settled, signIn } from './browser.js';
import {
  anotherTab,
  assertAccessible,
  choose,
  download,
  exampleText,
  goTo,
  lacks,
  newestJob,
  pageTests,
  PHONE,
  press,
  shows,
  textFile,
  uploadFor,
} from './fixture.js';

const SECRET = '# from the clinic, not for others';

async function datasetId(user, name) {
  return (await user.send('GET', `datasets/${encodeURIComponent(name)}`)).id;
}

pageTests('access', (test) => {
  test('signing out ends a tab that signed in by itself', async ({ page, open, user }) => {
    await open();
    const [other, away] = [await anotherTab(page), await anotherTab(page)];
    await signIn(other, user.token);
    await signIn(away, user.token);
    await away.goto(new URL('/healthz', page.url()).href);
    await press(page, 'Sign out');
    await other.getByLabel('Token').waitFor();
    await other.reload();
    await away.goBack();
    for (const tab of [other, away]) {
      await tab.getByLabel('Token').waitFor();
      assert.equal(await tab.evaluate(() => sessionStorage.length), 0);
    }
  });

  test('the next user of a tab gets nothing that the last one typed', async ({
    page,
    open,
    user,
    daemon,
  }) => {
    const list = page.getByRole('textbox', { name: /^Variants/ });
    await open(`new/rank?from=${(await user.runExample('rank')).id}`);
    await choose(page, { Variants: 'Paste a list' });
    await list.fill(`${SECRET}\n${await exampleText('hits.txt')}`);
    await press(page, 'Run the ranking');
    await shows(page, '1 significant pathway');
    await user.send('PATCH', `jobs/${(await newestJob(user)).id}`, { groups: ['lab'] });
    await press(page, 'Edit and run again', 'link');
    await list.pressSequentially(' ');
    assert.ok((await list.inputValue()).includes(SECRET));

    await daemon.admin.send('DELETE', `users/${user.name}/tokens`);
    await page.goBack();
    await signIn(page, (await daemon.newUser({ groups: ['lab'] })).token);
    await press(page, 'Edit and run again', 'link');
    await shows(page, 'Check and run');
    assert.equal(await page.locator('textarea').first().inputValue(), '');
    await shows(page, /^Give these again: Variants/);
    assert.ok(!(await page.evaluate(() => JSON.stringify(sessionStorage))).includes(SECRET));
  });

  test('the dialog for sharing starts from the present state', async ({
    page,
    open,
    user,
    daemon,
  }) => {
    const { id } = await user.runExample('rank');
    await open(`jobs/${id}`);
    await settled(page);
    await user.send('PATCH', `jobs/${id}`, { sharing: 'everyone' });
    await daemon.admin.send('PATCH', `users/${user.name}`, { groups: ['lab', 'joined'] });
    await press(page, 'Share');
    assert.ok(await page.getByLabel('Everyone on this server').isChecked());
    await page.getByLabel('joined').check();
    await press(page, 'Save');
    await shows(page, 'Shared with joined');

    await press(page, 'Share');
    await page.getByLabel('joined').uncheck();
    await page.getByLabel('These groups').check();
    await press(page, 'Save');
    await shows(page.getByRole('alert'), 'Tick a group');
    await page.getByLabel('joined').check();
    await page.getByLabel('joined').uncheck();
    await press(page, 'Save');
    await shows(page, '· Private');
  });

  test('sharing genotypes or a sample table says that it discloses them', async ({
    page,
    open,
    user,
  }) => {
    await user.send('POST', 'example');
    await open();
    for (const [name, count] of Object.entries({ genotypes: 1, traits: 1, network: 0 })) {
      await goTo(page, `datasets/${await datasetId(user, `example-${name}`)}`);
      await shows(page.getByRole('heading'), `example-${name}`);
      await press(page, 'Share');
      await shows(page, 'Who may see it');
      const caution = page.getByText('Whoever may analyse these data can recover them');
      assert.equal(await caution.count(), count, name);
    }
  });

  test('a job has any name, which can be changed, and names its downloads', async ({
    page,
    open,
    user,
  }) => {
    const { id } = await user.runExample('rank');
    await open(`new/rank?from=${id}`);
    await page.getByLabel('Name (optional)').fill("Crohn's disease <b>");
    await press(page, 'Run the ranking');
    await shows(page, '1 significant pathway');
    await page.getByRole('heading', { name: "Crohn's disease <b>" }).waitFor();
    await press(page, 'Rename');
    await page.getByLabel('Name', { exact: true }).fill('克罗恩病');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: '克罗恩病', exact: true }).waitFor();
    await press(page, 'Tables', 'link');
    assert.equal((await download(page, /^TSV/)).name, '克罗恩病-results.tsv');
    await press(page, 'Delete');
    await shows(page, 'Delete “克罗恩病”?');
    await press(page, 'Keep it');
    await press(page, 'Edit and run again', 'link');
    assert.equal(await page.getByLabel('Name (optional)').inputValue(), '克罗恩病 (2)');
  });

  test('a dataset gets a free name, and its build can be corrected', async ({
    page,
    open,
    user,
  }) => {
    await open('new/scan');
    await uploadFor(page, 'Gene network', textFile('酵母.sif', 'A pp B\nB pp C\n'));
    await uploadFor(page, 'Gene annotation', textFile('酵母.bed', '1\t5\t90\tA\n'));
    const { datasets } = await user.send('GET', 'datasets');
    assert.deepEqual(
      datasets.map(({ name }) => name),
      ['酵母.bed', '酵母'],
    );

    const uploads = [];
    page.on('request', (request) => request.method() === 'POST' && uploads.push(request.url()));
    await press(page, 'Upload Phenotypes');
    await page.getByLabel('Files').setInputFiles(textFile('a.tsv', 'IID\ty\nS1\t1\n'));
    await page.getByRole('dialog').getByLabel('Name').fill('酵母');
    await press(page.getByRole('dialog'), 'Upload');
    await shows(page, 'You already have a dataset named “酵母”');
    assert.deepEqual(uploads, []);

    await goTo(page, `datasets/${datasets[0].id}`);
    await press(page, 'Change name or build');
    await page.getByLabel('Genome build').fill('R64');
    await press(page, 'Save');
    await shows(page, '· R64');
  });

  test('a needed dataset names its job, and a deleted job says so', async ({
    page,
    open,
    user,
  }) => {
    const parameters = { permutations: 3000, kernel: 'poly' };
    const { id } = await user.runExample('scan', { parameters, wait: 0 });
    await user.send('PATCH', `jobs/${id}`, { name: 'the long one' });
    await open(`datasets/${await datasetId(user, 'example-network')}`);
    await press(page, 'Delete');
    await press(page, 'Delete the dataset');
    await shows(page.getByRole('alert'), 'the long one');
    await lacks(page.getByRole('alert'), /private/);

    await goTo(page, `jobs/${id}`);
    await shows(page, 'The job goes on');
    await user.send('DELETE', `jobs/${id}`);
    await shows(page, 'It may have been deleted');
    await lacks(page, /Running|Queued|The job goes on/);
  });

  test('an administrator manages users, groups, tokens and quotas', async ({
    page,
    open,
    daemon,
  }) => {
    const statusFor = async (token) =>
      (await fetch(`${daemon.url}/v1/me`, { headers: { Authorization: `Bearer ${token}` } }))
        .status;
    const newToken = async () => {
      const token = await page.getByLabel('New token').inputValue();
      await press(page, 'Done');
      return token;
    };
    await page.setViewportSize(PHONE);
    await open('', daemon.admin);
    await press(page, 'Users', 'link');
    await press(page, 'Add a user');
    await page.getByLabel('Name').fill('core.1');
    await page.getByRole('textbox', { name: 'Groups' }).fill('yeast, mice');
    await page.getByLabel('Disk quota').fill('plenty');
    await press(page, 'Add');
    await shows(page.getByRole('alert'), 'The disk quota must be a whole number');
    await page.getByLabel('Disk quota').fill('2,000');
    await press(page, 'Add');
    const first = await newToken();
    await shows(page.getByRole('row', { name: /^mice/ }), 'core.1');
    await assertAccessible(page);

    await press(page.getByRole('table', { name: 'Users' }), 'core.1', 'link');
    await shows(page, '0 bytes of 2 GB');
    await press(page, 'Add a token');
    await page.getByLabel('Label').fill('pipeline');
    await page.getByLabel('Days until').fill('30');
    await press(page, 'Add');
    const second = await newToken();
    assert.equal(await statusFor(second), 200);
    await press(page, 'Revoke pipeline');
    await press(page, 'Revoke the token');
    await page.getByRole('cell', { name: 'pipeline', exact: true }).waitFor({ state: 'detached' });
    assert.deepEqual([await statusFor(first), await statusFor(second)], [200, 401]);

    await press(page, 'Edit');
    await page.getByLabel('Disk quota').fill('');
    await page.getByLabel('Disabled').check();
    await press(page, 'Save');
    await shows(page, 'User, disabled');
    await assertAccessible(page);
    const { groups, quotas } = await daemon.admin.send('GET', 'users/core.1');
    assert.deepEqual([groups.sort(), quotas.disk_mb], [['mice', 'yeast'], null]);
    assert.equal(await statusFor(first), 401);

    await goTo(page, `jobs/${(await daemon.admin.runExample('rank')).id}`);
    await press(page, 'Share');
    await page.getByLabel('mice').waitFor();
    await goTo(page, 'users/core.1');
    await shows(page, 'User, disabled');
    await press(page, 'Delete');
    await press(page, 'Delete the user');
    await page.getByRole('table', { name: 'Users' }).waitFor();
    await lacks(page, 'core.1');
  });
});
