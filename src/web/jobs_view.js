// The list of jobs.

import { addressOf } from './address.js';
import { html } from './dom.js';
import { timeText } from './format.js';
import { percentDone } from './job_progress.js';
import { listing, recordLink } from './listing.js';
import { emptyState, pageHeading, statusBadge } from './widgets.js';
import { jobTitle, nounOf } from './words.js';

/** @import { TableColumn } from './table.js' */
/** @import { Job, Visit } from './types.js' */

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

/** @param {Visit} visit */
export function jobList(visit) {
  const whenEmpty = emptyState(
    'No jobs yet',
    'Run an example to see a result in seconds. Its data is made up.',
  );
  return listing(visit, 'jobs', COLUMNS, whenEmpty);
}

/** @param {Visit} visit */
export async function jobsView(visit) {
  const start = html('a', { class: 'button primary', href: addressOf('') }, 'Start an analysis');
  return [
    pageHeading('Jobs', 'Yours, and those shared with you.', start),
    html('section', { class: 'card' }, await jobList(visit)),
  ];
}
