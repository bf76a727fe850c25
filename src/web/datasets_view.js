// The datasets, and one of them.

import { get, imported } from './api.js';
import { html } from './dom.js';
import { bytesText, timeText } from './format.js';
import { listing, recordLink } from './listing.js';
import { deleteButton, editButton, shareButton, sharingText } from './ownership.js';
import { importOutcome, sizeText } from './summary.js';
import { table } from './table.js';
import { openUpload } from './upload_dialog.js';
import { card, emptyState, failInto, pageHeading, statusBadge } from './widgets.js';
import { nameInWords } from './words.js';

/** @import { TableColumn } from './table.js' */
/** @import { Dataset, User, Visit } from './types.js' */

/** @type {TableColumn<Dataset>[]} */
const COLUMNS = [
  {
    heading: 'Name',
    look: 'text',
    cell: (dataset) => recordLink('datasets', dataset, dataset.name),
  },
  { heading: 'Kind', look: 'text', cell: (dataset) => nameInWords(dataset.kind) },
  { heading: 'Status', cell: (dataset) => statusBadge(dataset.status) },
  {
    heading: 'Holds',
    look: 'text minor',
    cell: (dataset) => dataset.status === 'ready' && sizeText(dataset.summary),
  },
  { heading: 'Build', look: 'minor', cell: (dataset) => dataset.build },
  { heading: 'Owner', look: 'minor', cell: (dataset) => dataset.owner },
];

/** @type {TableColumn<Dataset['files'][number]>[]} */
const FILE_COLUMNS = [
  { heading: 'Name', look: 'text', cell: (file) => file.name },
  { heading: 'Size', look: 'number', cell: (file) => bytesText(file.size) },
  { heading: 'SHA-256', look: 'text minor', cell: (file) => html('code', {}, file.sha256) },
];

/** @param {User} user */
function usageText({ usage, quotas }) {
  const room = quotas.disk_mb ? ` of your ${bytesText(1e6 * quotas.disk_mb)}` : '';
  return `Upload a file once, and use it in any job. Your data and results take ${bytesText(usage.disk_bytes)}${room}.`;
}

/** @param {Visit} visit */
export async function datasetsView(visit) {
  const upload = () => openUpload(visit, null).then((dataset) => dataset && visit.refresh());
  const whenEmpty = emptyState(
    'No datasets yet',
    'Upload genotypes, traits, a gene annotation, a network or pathways.',
  );
  const [user, list] = await Promise.all([
    get('me', { signal: visit.signal }),
    listing(visit, 'datasets', COLUMNS, whenEmpty),
  ]);
  return [
    pageHeading(
      'Datasets',
      usageText(user),
      html('button', { id: 'upload', class: 'primary', onclick: upload }, 'Upload a dataset'),
    ),
    html('section', { class: 'card' }, list),
  ];
}

/**
 * @param {Visit} visit
 * @param {Dataset} dataset
 */
function outcome({ signal, refresh }, dataset) {
  if (dataset.status !== 'importing') return importOutcome(dataset);
  const area = html('div', {}, html('progress', { 'aria-label': 'Reading the files' }));
  imported(dataset, signal).then(refresh, failInto(area, 'The import cannot be followed'));
  return area;
}

/**
 * @param {Visit} visit
 * @param {string} id
 */
export async function datasetView(visit, id) {
  /** @type {Dataset} */
  const dataset = await get(`datasets/${id}`, { signal: visit.signal });
  const isOwn = dataset.owner === visit.user.name;
  const facts = [
    `${nameInWords(dataset.kind)} of ${dataset.owner}`,
    dataset.build,
    timeText(dataset.created_at),
    isOwn && sharingText(dataset),
  ];
  return [
    pageHeading(
      dataset.name,
      [statusBadge(dataset.status), ' ', facts.filter(Boolean).join(' · ')],
      shareButton(visit, dataset),
      isOwn && editButton(visit, dataset),
      isOwn && deleteButton(dataset, 'Its files are removed for good. Results made from it stay.'),
    ),
    card('What was read', outcome(visit, dataset)),
    dataset.files.length > 0 && card('Files', table('Files', FILE_COLUMNS, dataset.files)),
  ];
}
