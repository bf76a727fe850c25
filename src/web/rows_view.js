// A job's tables: sorted, filtered and paged by the server, so their size does not matter here.

import { noMatchState } from './absence.js';
import { addressOf, amend, go, parse } from './address.js';
import { analysisOf } from './analysis.js';
import { get } from './api.js';
import { choicesOf, chooser, labelled, searchField, tick } from './controls.js';
import { fill, html } from './dom.js';
import { downloadButton, TEXT_FORMATS } from './download.js';
import { countText, keyInWords, plural } from './format.js';
import { hasColumn, idColumnOf, tablesOf } from './job_tables.js';
import { resultTable, styleOf } from './result_table.js';
import { reportOf, traitsOf } from './traits.js';
import { emptyState, failInto, glossary, later, offsetOf, pager } from './widgets.js';
import { tableInWords } from './words.js';

/** @import { Changes } from './address.js' */
/** @import { Analysis } from './analysis.js' */
/** @import { Choice } from './controls.js' */
/** @import { Job, Row, Table, Visit } from './types.js' */

/**
 * @typedef {object} Browsing
 * @property {Job} job
 * @property {Analysis} analysis
 * @property {Table[]} tables
 * @property {Table} table
 * @property {string} [idColumn] If the table is the main one
 * @property {string | null} trait Null for all, and for a table without traits
 * @property {AbortSignal} signal
 * @property {(changes: Changes) => void} change Amends the address, and shows its rows
 */

const PAGE_ROWS = 50;
const FILTERS = ['search', 'kind', 'max_p', 'significant', 'distinct', 'sort'];
/** @type {Choice} */
const ANY = ['', 'Any'];
const P_BOUNDS = ['0.05', '0.01', '0.001', '0.0001'];

/** @param {Browsing} browsing */
function tableChooser({ job, analysis, tables, table }) {
  const sizeOf = (/** @type {Table} */ { name, n_rows }) =>
    analysis.twoWayTables?.includes(name)
      ? `${countText(n_rows / 2)}, listed from both ends`
      : countText(n_rows);
  const select = chooser(
    { id: 'table' },
    tables.map((each) => [each.name, `${tableInWords(each.name, analysis)} (${sizeOf(each)})`]),
    table.name,
    (name) => {
      const trait = parse().query.get('trait');
      go(addressOf(`jobs/${job.id}`, { view: 'table', trait, table: name }));
    },
  );
  return labelled('Table', select);
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 */
function kindChooser({ job, analysis, idColumn, trait, change }, query) {
  const kinds = analysis.rowKinds?.(reportOf(job.summary, trait ?? traitsOf(job)[0] ?? null)) ?? [];
  if (!idColumn || kinds.length < 2) return null;
  const select = chooser({}, [ANY, ...choicesOf(kinds, keyInWords)], query.get('kind'), (kind) =>
    change({ kind: kind || null }),
  );
  return labelled('Kind', select);
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 */
function pChooser({ change }, query) {
  const chosen = query.get('max_p');
  const bounds = [...new Set([...P_BOUNDS, chosen || P_BOUNDS[0]])];
  const select = chooser({}, [ANY, ...choicesOf(bounds)], chosen, (p) =>
    change({ max_p: p || null }),
  );
  return labelled('p at most', select);
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 */
function switches(browsing, query) {
  const { table, change } = browsing;
  const styles = table.columns.map(({ name }) => styleOf(name, browsing));
  const toggle = (/** @type {string} */ label, /** @type {string} */ key) =>
    tick(label, {
      checked: query.has(key),
      onchange: (event) => change({ [key]: event.target.checked ? 'true' : null }),
    });
  return html(
    'div',
    { class: 'switches' },
    hasColumn(table, 'significant') && toggle('Significant only', 'significant'),
    hasColumn(table, 'redundant_with') && toggle('Hide redundant', 'distinct'),
    styles.some(({ isRare, isMinor }) => isRare || isMinor) && toggle('All columns', 'all_columns'),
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
 * They take the filters as they are at the click, which the rows may not show yet.
 * @param {Browsing} browsing
 */
function downloads(browsing) {
  const { job, table } = browsing;
  return Object.entries(TEXT_FORMATS).map(([format, label]) =>
    downloadButton(job, label, `tables/${table.name}`, () => ({
      ...filtersOf(browsing, parse().query),
      format,
    })),
  );
}

/**
 * @param {Browsing} browsing
 * @param {URLSearchParams} query
 * @param {{ total: number, rows: Row[], names: Record<string, string> }} page
 */
function pageOfRows(browsing, query, { total, rows, names }) {
  const { job, analysis, table, idColumn, trait, change } = browsing;
  if (table.n_rows === 0)
    return emptyState('This table is empty', 'The job had nothing to put in it.');
  if (total === 0) return later(noMatchState(browsing, query.get('search')));
  const shown = resultTable(tableInWords(table.name, analysis), table.columns, rows, {
    omit: [...(trait ? ['trait'] : []), ...(query.has('distinct') ? ['redundant_with'] : [])],
    hasAll: query.has('all_columns'),
    job,
    idColumn,
    names,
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
  const tables = await tablesOf(job, signal);
  const table = tables.find(({ name }) => name === query.get('table')) ?? tables[0];
  const count = html('span', { role: 'status' });
  const area = html('div', { class: 'stack' });
  let latest = 0;

  /** @type {Browsing} */
  const browsing = {
    job,
    analysis: analysisOf(job.type),
    signal,
    tables,
    table,
    idColumn: table === tables[0] ? idColumnOf(table) : undefined,
    trait: hasColumn(table, 'trait') ? trait : null,
    change(changes) {
      amend({ offset: null, ...changes });
      load();
    },
  };

  const buttons = html('div', { class: 'actions' }, downloads(browsing));

  async function load() {
    const turn = ++latest;
    const now = parse().query;
    const paging = { limit: PAGE_ROWS, offset: offsetOf(now) };
    const filters = { ...filtersOf(browsing, now), ...paging, names: true };
    area.setAttribute('aria-busy', 'true');
    const page = await get(`jobs/${job.id}/tables/${table.name}`, { query: filters, signal }).catch(
      failInto(area, 'The rows could not be loaded'),
    );
    if (turn !== latest) return;
    area.removeAttribute('aria-busy');
    fill(count, page && plural(page.total, 'row'));
    buttons.hidden = !(page?.total > 0);
    if (page) fill(area, pageOfRows(browsing, now, page));
  }

  await load();
  return html(
    'section',
    { class: 'card' },
    html(
      'div',
      { class: 'toolbar' },
      tableChooser(browsing),
      searchField(query.get('search'), 'Name or id', (search) => browsing.change({ search })),
      kindChooser(browsing, query),
      hasColumn(table, 'p') && pChooser(browsing, query),
      switches(browsing, query),
    ),
    html('div', { class: 'spread' }, count, buttons),
    area,
    glossary(table.columns.map(({ name }) => styleOf(name, browsing))),
  );
}
