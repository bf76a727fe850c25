// A job's tables: sorted, filtered and paged by the server, so their size does not matter here.

import { addressOf, amend, go, parse } from './address.js';
import { get } from './api.js';
import { labelled, options, searchField, tick } from './controls.js';
import { fill, html } from './dom.js';
import { downloadButton } from './download.js';
import { countText, plural } from './format.js';
import { glossary, resultTable } from './result_table.js';
import { emptyState, failInto, offsetOf, pager } from './widgets.js';
import { tableInWords } from './words.js';

/** @import { Changes } from './address.js' */
/** @import { Job, Row, Table, Visit } from './types.js' */

/**
 * @typedef {object} Browsing
 * @property {Job} job
 * @property {Table} table
 * @property {string | null} mainOf The job's type, if the table is its main one
 * @property {string | null} trait Null for all, and for a table without traits
 * @property {(changes: Changes) => void} change Amends the address, and shows its rows
 */

const MAIN_TABLE = 'results';
const PAGE_ROWS = 50;
const FILTERS = ['search', 'max_p', 'significant', 'distinct', 'sort'];
const P_BOUNDS = ['0.05', '0.01', '0.001', '0.0001'];

/**
 * @param {Table} table
 * @param {string} name
 */
function has(table, name) {
  return table.columns.some((column) => column.name === name);
}

/**
 * @param {Table[]} tables
 * @param {Browsing} browsing
 */
function tableChooser(tables, { job, table }) {
  const select = html(
    'select',
    { id: 'table' },
    options(
      tables.map(({ name, n_rows }) => [name, `${tableInWords(name)} (${countText(n_rows)})`]),
      table.name,
    ),
  );
  select.onchange = () =>
    go(
      addressOf(`jobs/${job.id}`, {
        view: 'table',
        trait: parse().query.get('trait'),
        table: select.value,
      }),
    );
  return labelled('Table', select);
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 */
function pChooser({ change }, query) {
  const chosen = query.get('max_p');
  const bounds = [...new Set([...P_BOUNDS, chosen || P_BOUNDS[0]])];
  const select = html(
    'select',
    {},
    html('option', { value: '' }, 'Any'),
    options(
      bounds.map((p) => [p, p]),
      chosen,
    ),
  );
  select.onchange = () => change({ max_p: select.value || null });
  return labelled('p at most', select);
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 */
function switches({ table, mainOf, change }, query) {
  const toggle = (/** @type {string} */ label, /** @type {string} */ key) =>
    tick(label, {
      checked: query.has(key),
      onchange: (event) => change({ [key]: event.target.checked ? 'true' : null }),
    });
  return html(
    'div',
    { class: 'switches' },
    has(table, 'significant') && toggle('Significant only', 'significant'),
    has(table, 'redundant_with') && toggle('Hide overlapping', 'distinct'),
    mainOf && toggle('All columns', 'all_columns'),
  );
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 */
function filtersOf({ trait }, query) {
  return { trait, ...Object.fromEntries(FILTERS.map((key) => [key, query.get(key)])) };
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 */
function downloads(browsing, query) {
  const { job, table } = browsing;
  const button = (/** @type {string} */ label, /** @type {string} */ format) =>
    downloadButton(
      job,
      label,
      `tables/${table.name}`,
      { ...filtersOf(browsing, query), format },
      `${table.name}.${format}`,
    );
  return [button('TSV', 'tsv'), button('CSV for spreadsheets', 'csv')];
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 * @param {{ total: number, rows: Row[] }} page
 */
function pageOfRows({ table, mainOf, trait, change }, query, { total, rows }) {
  if (table.n_rows === 0)
    return emptyState('This table is empty', 'The job had nothing to put in it.');
  if (total === 0) return emptyState('No rows match', 'Try a shorter search, or fewer filters.');
  const shown = resultTable(tableInWords(table.name), table.columns, rows, {
    omit: [...(trait ? ['trait'] : []), ...(query.has('distinct') ? ['redundant_with'] : [])],
    hasAll: query.has('all_columns') || !mainOf,
    mainOf,
    sorting: { by: query.get('sort'), change: (sort) => change({ sort }) },
  });
  const turn = (/** @type {number} */ offset) => {
    shown.closest('section')?.scrollIntoView();
    change({ offset: offset ? String(offset) : null });
  };
  return [shown, pager({ offset: offsetOf(query), size: PAGE_ROWS, total }, turn)];
}

/**
 * @param {Visit} visit
 * @param {Job} job
 * @param {string | null} trait
 */
export async function rowsView({ query, signal }, job, trait) {
  /** @type {{ tables: Table[] }} */
  const { tables } = await get(`jobs/${job.id}/tables`, { signal });
  const table = tables.find(({ name }) => name === query.get('table')) ?? tables[0];
  const count = html('span', { role: 'status' });
  const buttons = html('div', { class: 'actions' });
  const area = html('div', { class: 'stack' });
  let latest = 0;

  /** @type {Browsing} */
  const browsing = {
    job,
    table,
    mainOf: table.name === MAIN_TABLE ? job.type : null,
    trait: has(table, 'trait') ? trait : null,
    change(changes) {
      amend({ offset: null, ...changes });
      load();
    },
  };

  async function load() {
    const turn = ++latest;
    const now = parse().query;
    const filters = { ...filtersOf(browsing, now), limit: PAGE_ROWS, offset: offsetOf(now) };
    area.setAttribute('aria-busy', 'true');
    const page = await get(`jobs/${job.id}/tables/${table.name}`, { query: filters, signal }).catch(
      failInto(area, 'The rows could not be loaded'),
    );
    if (turn !== latest) return;
    area.removeAttribute('aria-busy');
    fill(count, page && plural(page.total, 'row'));
    fill(buttons, page?.total > 0 && downloads(browsing, now));
    if (page) fill(area, pageOfRows(browsing, now, page));
  }

  await load();
  return html(
    'section',
    { class: 'card' },
    html(
      'div',
      { class: 'toolbar' },
      tableChooser(tables, browsing),
      searchField(query.get('search'), 'Name or id', (search) => browsing.change({ search })),
      has(table, 'p') && pChooser(browsing, query),
      switches(browsing, query),
    ),
    html('div', { class: 'spread' }, count, buttons),
    area,
    glossary(table.columns, browsing.mainOf),
  );
}
