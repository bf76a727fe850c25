// Job types of which the page knows only what the API says.

import assert from 'node:assert/strict';
import { settled } from './browser.js';
import {
  assertAccessible,
  firstRow,
  pageTests,
  PHONE,
  press,
  shows,
  uploadFor,
} from './fixture.js';

/** A request that the server refuses also leaves an error in the console. */
function forbidConsoleErrors(page, faults) {
  page.on('console', (message) => {
    if (message.type() === 'error') faults.push(`${message.text()}: ${message.location().url}`);
  });
}

async function assertShownWhole(page) {
  await settled(page);
  assert.equal(await page.locator('.failure').count(), 0);
  assert.doesNotMatch(await page.locator('body').innerText(), /undefined|NaN|\[object/);
}

function defineTests(test) {
  test('the toy goes from the form to a row’s detail', async ({ page, open, user, faults }) => {
    forbidConsoleErrors(page, faults);
    await page.setViewportSize(PHONE);
    await open();
    await shows(page, 'Rank the nodes of a network by their degree.');
    assert.equal(await page.getByRole('button', { name: 'Run the example toy' }).count(), 0);
    await assertAccessible(page);
    await press(page, 'New toy', 'link');
    await uploadFor(page, 'Gene network', 'network.tsv');
    await page.getByLabel('Min degree').fill('3');
    await shows(page, 'The inputs fit together');
    await press(page, 'Run the toy');

    await page.getByRole('img', { name: 'Largest degrees' }).waitFor();
    const [{ id, parameters }] = (await user.send('GET', 'jobs')).jobs;
    assert.equal(parameters.min_degree, 3);
    const { total, rows } = await user.send('GET', `jobs/${id}/results`);
    const [{ node, degree }] = rows;
    await shows(page.getByRole('heading'), `${total} rows`);
    await shows(page.locator('dl > div', { hasText: 'Nodes, ranked' }), String(total));
    await assertShownWhole(page);
    await assertAccessible(page);

    await press(page, 'Inputs', 'link');
    await shows(page, 'Low degree');
    await press(page, 'Settings', 'link');
    await shows(page, 'min_degree');
    await press(page, 'Tables', 'link');
    await firstRow(page, node);
    await press(page, node, 'link');
    const neighbors = page
      .getByRole('dialog', { name: node })
      .getByRole('table', { name: 'Neighbors' });
    await neighbors.waitFor();
    assert.equal(await neighbors.locator('tbody tr').count(), degree);
    await assertShownWhole(page);
    await assertAccessible(page);
  });

  test('a result without rows says so', async ({ page, open, user, faults }) => {
    forbidConsoleErrors(page, faults);
    const network = await user.upload('pair', 'network', 'pair.tsv', 'A1\tB2\nB2\tC3\n');
    const request = { type: 'toy', inputs: { network: network.id }, parameters: { min_degree: 5 } };
    await open(`jobs/${(await user.send('POST', 'jobs?wait=120', request)).id}`);
    await shows(page.getByRole('heading'), '0 rows');
    await assertShownWhole(page);
  });

  test('a scan without its page.js still has its traits and significant rows', async ({
    page,
    open,
    user,
    faults,
  }) => {
    forbidConsoleErrors(page, faults);
    await page.route('**/analyses/scan/page.js', (route) =>
      route.fulfill({ contentType: 'text/javascript', body: 'export default {};' }),
    );
    const { id } = await user.runExample('scan', {
      parameters: { permutations: 70, complete_cases: true },
    });
    const { total, rows } = await user.send(
      'GET',
      `jobs/${id}/results?trait=growth&significant=true`,
    );
    await open(`jobs/${id}?trait=`);
    await press(page, 'growth', 'link');
    await shows(page.getByRole('heading'), new RegExp(`^${total} significant rows? for growth`));
    await assertShownWhole(page);
    await page.locator('tbody a').first().click();
    await shows(page.getByRole('dialog').getByRole('table', { name: 'Genes' }), rows[0].gene);
    await assertShownWhole(page);
  });
}

pageTests('job types without a page.js', defineTests, { program: 'tests/analyses/toy/locinetd' });
