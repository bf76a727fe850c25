// What is behind one row, in a panel over the job's page. The address says which row.

import { amend, NO_ROW, parse } from './address.js';
import { analysisOf } from './analysis.js';
import { get } from './api.js';
import { describeColumn, NAME_COLUMNS } from './columns.js';
import { openDialog } from './dialogs.js';
import { fill, html } from './dom.js';
import { idColumnOf, tablesOf } from './job_tables.js';
import { cellText, namesIn, rowList } from './result_table.js';
import { isSection, summaryFacts } from './summary.js';
import { factList, later } from './widgets.js';
import { tableInWords } from './words.js';

/** @import { Job, Json, Row, Visit } from './types.js' */

/**
 * For a job type that does not lay out its own: a table for each list of rows, after the rest.
 * @param {Json} detail
 * @param {Job} job
 */
function plainDetail(detail, job) {
  const members = Object.entries(detail).filter(([key]) => key !== 'row');
  const lists = members.filter(([, value]) => Array.isArray(value) && value.every(isSection));
  const others = members.filter((member) => !lists.includes(member));
  return [
    others.length > 0 && summaryFacts(Object.fromEntries(others)),
    lists.flatMap(([key, rows]) => {
      const title = tableInWords(key, analysisOf(job.type));
      return [html('h3', {}, title), rowList(job, title, rows, { hasAll: true })];
    }),
  ];
}

/**
 * The row, with a name for the one that it repeats.
 * @param {Job} job
 * @param {Row} row
 * @param {AbortSignal} signal
 */
async function withNames(job, row, signal) {
  if (!row.redundant_with) return row;
  const query = { trait: row.trait, kind: row.kind, offset: row.rank - 1, limit: 1, names: true };
  const { names } = await get(`jobs/${job.id}/results`, { query, signal });
  return { ...row, redundant_with: namesIn(row, 'redundant_with', names)[0] };
}

/**
 * @param {Job} job
 * @param {Row} row
 * @param {string} idColumn
 */
function rowFacts(job, row, idColumn) {
  const inTitle = [idColumn, NAME_COLUMNS[idColumn]];
  const names = Object.keys(row).filter((name) => row[name] != null && !inTitle.includes(name));
  return factList(
    names.map((name) => {
      const style = describeColumn(name, analysisOf(job.type), true);
      return [style.heading, cellText(row, name, style, job)];
    }),
    'tiles',
  );
}

/**
 * @param {Job} job
 * @param {string} id
 * @param {URLSearchParams} address Its query
 * @param {AbortSignal} signal
 */
function openDetail(job, id, address, signal) {
  const [trait, kind, rank] = ['row_trait', 'row_kind', 'row_rank'].map((key) => address.get(key));
  const query = { id, trait, kind, rank };
  const load = async () => {
    const [detail, [table]] = await Promise.all([
      get(`jobs/${job.id}/results/detail`, { query, signal }),
      tablesOf(job, signal),
    ]);
    const idColumn = idColumnOf(table);
    const [name, alias] = namesIn(detail.row, idColumn);
    const heading = /** @type {Element} */ (dialog.querySelector('h2'));
    fill(heading, name, alias && html('span', { class: 'aside' }, ` ${alias}`));
    return html(
      'div',
      { class: 'stack' },
      rowFacts(job, await withNames(job, detail.row, signal), idColumn),
      (analysisOf(job.type).detail ?? plainDetail)(detail, job),
    );
  };
  const dialog = openDialog(id, later(load()));
  dialog.classList.add('panel');
  dialog.addEventListener('click', ({ target, offsetX }) => {
    const isOnBackdrop = target === dialog && offsetX < 0;
    if (isOnBackdrop) dialog.close();
  });
  return dialog;
}

/**
 * Keeps the panel in step with the address until the visit ends. Back closes it, and closing it
 * goes back, so that Back does not then open it again.
 * @param {Visit} visit
 * @param {Job} job
 */
export function followRowInAddress({ signal }, job) {
  /** @type {HTMLDialogElement | null} */
  let open = null;
  const leave = () => (history.state?.isOverView ? history.back() : amend(NO_ROW));
  const show = () => {
    const { query } = parse();
    const id = query.get('row');
    open?.close();
    const dialog = (open = id ? openDetail(job, id, query, signal) : null);
    dialog?.addEventListener('close', () => dialog === open && !signal.aborted && leave());
  };
  const onChange = () => {
    show();
    if (open) history.replaceState({ isOverView: true }, '');
  };
  addEventListener('hashchange', onChange, { signal });
  show();
}
