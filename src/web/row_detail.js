// What is behind one row, in a panel over the job's page. The address says which row.

import { addressOf, changed, go, NO_ROW, parse } from './address.js';
import { get } from './api.js';
import { describeColumn, NAME_COLUMNS } from './columns.js';
import { openDialog } from './dialogs.js';
import { fill, html } from './dom.js';
import { countText, plural } from './format.js';
import { neighborhoodDrawing } from './neighborhood.js';
import { cellText, columnsOf, namesIn, resultTable, subjectOf } from './result_table.js';
import { disclosure, factList, later } from './widgets.js';

/** @import { Content } from './dom.js' */
/** @import { Job, Json, Row, Visit } from './types.js' */

const MOST_ROWS = 500;

/**
 * @param {string} label
 * @param {Row[]} rows
 * @param {string[]} [omit]
 */
function rowList(label, rows, omit) {
  if (rows.length === 0) return html('p', { class: 'quiet' }, 'None.');
  const note = `These are the first ${MOST_ROWS} of ${countText(rows.length)}. The job’s tables have all.`;
  return html(
    'div',
    { class: 'stack' },
    resultTable(label, columnsOf(rows), rows.slice(0, MOST_ROWS), { omit }),
    rows.length > MOST_ROWS && html('p', { class: 'help' }, note),
  );
}

/**
 * @param {Json} detail
 * @param {Job} job
 */
function scanDetail({ row, genes, edges, variants }, job) {
  const explain = addressOf('new/explain', { scan: job.id, trait: row.trait, centers: row.gene });
  const symbols = new Map(
    genes.map((/** @type {Row} */ gene) => [gene.gene, gene.symbol ?? gene.gene]),
  );
  const named = variants.map((/** @type {Row} */ variant) => ({
    ...variant,
    genes: variant.genes.map((/** @type {string} */ id) => symbols.get(id) ?? id),
  }));
  return [
    html(
      'div',
      { class: 'actions' },
      html('a', { class: 'button primary', href: explain }, 'Find the variants that drive it'),
    ),
    html('h3', {}, `${plural(genes.length, 'gene')}, ${plural(edges.length, 'edge')}`),
    neighborhoodDrawing(genes, edges),
    rowList('Genes', genes, ['distance']),
    disclosure(plural(variants.length, 'variant'), rowList('Variants', named)),
  ];
}

/** @param {Json} detail */
function rankDetail({ genes, variants, paths }) {
  const linked = genes.map((/** @type {Row} */ { links, ...gene }) => ({
    ...gene,
    n_variants: links.length,
  }));
  return [
    html('h3', {}, 'Genes that contribute most'),
    html(
      'p',
      { class: 'help' },
      'A pathway that owes most of its probability to one gene says no more than that gene does.',
    ),
    rowList('Genes', linked),
    disclosure('Variants that contribute most', rowList('Variants', variants)),
    disclosure('Paths from the variants into the pathway', rowList('Paths', paths)),
  ];
}

/** @type {Record<string, (detail: Json, job: Job) => Content>} */
const DETAILS = { scan: scanDetail, rank: rankDetail };

/**
 * @param {Job} job
 * @param {Row} row
 */
function rowFacts(job, row) {
  const inTitle = [subjectOf(row), NAME_COLUMNS[subjectOf(row)]];
  const names = Object.keys(row).filter((name) => row[name] != null && !inTitle.includes(name));
  return factList(
    names.map((name) => [describeColumn(name, job.type).heading, cellText(row, name)]),
    'tiles',
  );
}

/**
 * @param {Job} job
 * @param {string} id
 * @param {string | null} trait
 * @param {AbortSignal} signal
 */
function openDetail(job, id, trait, signal) {
  const load = async () => {
    const detail = await get(`jobs/${job.id}/results/detail`, { query: { id, trait }, signal });
    const [name, alias] = namesIn(detail.row, subjectOf(detail.row));
    const heading = /** @type {Element} */ (dialog.querySelector('h2'));
    fill(heading, name, alias && html('span', { class: 'aside' }, ` ${alias}`));
    return html(
      'div',
      { class: 'stack' },
      rowFacts(job, detail.row),
      DETAILS[job.type]?.(detail, job),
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
 * Keeps the panel in step with the address until the visit ends, so that Back closes it.
 * @param {Visit} visit
 * @param {Job} job
 */
export function followRowInAddress({ signal }, job) {
  /** @type {HTMLDialogElement | null} */
  let open = null;
  const show = () => {
    const { query } = parse();
    const id = query.get('row');
    open?.close();
    const dialog = (open = id ? openDetail(job, id, query.get('row_trait'), signal) : null);
    dialog?.addEventListener(
      'close',
      () => dialog === open && !signal.aborted && go(changed(NO_ROW)),
    );
  };
  addEventListener('hashchange', show, { signal });
  show();
}
