// The start: what can be run, and what has been.

import { addressOf, go } from './address.js';
import { analysisOf, offeredTypes } from './analysis.js';
import { post } from './api.js';
import { actionButton } from './dialogs.js';
import { html } from './dom.js';
import { timeText } from './format.js';
import { percentDone } from './job_progress.js';
import { listing, recordLink } from './listing.js';
import { card, emptyState, pageHeading, statusBadge } from './widgets.js';
import { jobTitle, nounOf } from './words.js';

/** @import { TableColumn } from './table.js' */
/** @import { Job, JobType, Json, Visit } from './types.js' */

/** @type {TableColumn<Job>[]} */
const COLUMNS = [
  { heading: 'Name', look: 'text', cell: (job) => recordLink('jobs', job, jobTitle(job)) },
  { heading: 'Type', cell: (job) => nounOf(job.type) },
  {
    heading: 'Status',
    cell: (job) => [statusBadge(job.status), job.status === 'running' && ` ${percentDone(job)}`],
  },
  { heading: 'Owner', look: 'minor', cell: (job) => job.owner },
  { heading: 'Submitted', look: 'minor', cell: (job) => timeText(job.created_at) },
];

/** @param {string} type */
async function runExample(type) {
  const { jobs } = await post('example');
  const request = jobs.find((/** @type {Json} */ job) => job.type === type);
  const job = await post('jobs', { body: { ...request, name: `example-${type}` } });
  go(addressOf(`jobs/${job.id}`));
}

/** @param {JobType} type */
function offerCard({ name: type, help }) {
  const { homeCard, hasExample } = analysisOf(type);
  const { title, text } = homeCard ?? { title: nounOf(type), text: `${help}.` };
  const noun = nounOf(type).toLowerCase();
  return card(
    title,
    html('p', { class: 'quiet' }, text),
    html(
      'div',
      { class: 'actions' },
      html('a', { class: 'button primary', href: addressOf(`new/${type}`) }, `New ${noun}`),
      hasExample && actionButton(`Run the example ${noun}`, () => runExample(type)),
    ),
  );
}

/** @param {Visit} visit */
export async function homeView(visit) {
  const whenEmpty = emptyState(
    'No jobs yet',
    'Run an example to see a result in seconds. Its data is made up.',
  );
  return [
    pageHeading('Jobs', 'Start an analysis, or return to one.'),
    html('div', { class: 'pair' }, offeredTypes(visit.service).map(offerCard)),
    card('Yours, and those shared with you', await listing(visit, 'jobs', COLUMNS, whenEmpty)),
  ];
}
