// One job, in whatever state it is.

import { addressOf, changed, NO_ROW } from './address.js';
import { analysisOf } from './analysis.js';
import { get, orNull, post } from './api.js';
import { actionButton, confirmed } from './dialogs.js';
import { html } from './dom.js';
import { durationText, timeText } from './format.js';
import { progressCard } from './job_progress.js';
import { overview } from './overview.js';
import { deleteButton, editButton, shareButton, sharingText } from './ownership.js';
import { inputsView, settingsView } from './provenance_view.js';
import { followRowInAddress } from './row_detail.js';
import { rowsView } from './rows_view.js';
import { summaryTree } from './summary.js';
import { chosenTrait, traitChooser } from './traits.js';
import { emptyState, failure, pageHeading, statusBadge, warningNotices } from './widgets.js';
import { jobTitle, messageInWords, nounOf } from './words.js';

/** @import { Job, Visit } from './types.js' */

const TABS = [
  { name: 'overview', label: 'Overview', show: overview },
  { name: 'table', label: 'Tables', show: rowsView },
  { name: 'inputs', label: 'Inputs', show: inputsView },
  { name: 'settings', label: 'Settings', show: settingsView },
];

/**
 * @param {Visit} visit
 * @param {Job} job
 */
function cancelButton({ refresh }, job) {
  const cancel = async () => {
    const question = `Cancel “${jobTitle(job)}”?`;
    if (!(await confirmed(question, 'The work that it has done is lost.', 'Cancel the job')))
      return;
    await post(`jobs/${job.id}/cancel`);
    refresh();
  };
  return actionButton('Cancel', cancel, { id: 'cancel' });
}

/**
 * Of the form that repeats the job. One that took another's result takes it again.
 * @param {Job} job
 */
function formAddress({ id, type, inputs }) {
  const { follows } = analysisOf(type);
  const earlier = Object.values(inputs).find((input) => input.job && input.lines)?.job;
  return addressOf(`new/${type}`, { from: id, ...(follows && { [follows.input]: earlier }) });
}

/**
 * The job that this one follows, if the user can see it.
 * @param {Visit} visit
 * @param {Job} job
 * @returns {Promise<Job | null>}
 */
async function earlierJob({ signal }, { inputs }) {
  const id = Object.values(inputs).find((input) => input.job)?.job;
  return id ? orNull(get(`jobs/${id}`, { signal })) : null;
}

/**
 * @param {Visit} visit
 * @param {Job} job
 * @param {Job | null} earlier
 */
function heading(visit, job, earlier) {
  const { started_at: start, finished_at: end } = job;
  const isOwn = job.owner === visit.user.name;
  const took = start && end && `took ${durationText((Date.parse(end) - Date.parse(start)) / 1000)}`;
  const facts = [
    `${nounOf(job.type)} by ${job.owner}`,
    timeText(job.created_at),
    took,
    isOwn && sharingText(job),
    job.expires_at && `kept until ${timeText(job.expires_at)}`,
  ];
  const link = earlier && html('a', { href: addressOf(`jobs/${earlier.id}`) }, jobTitle(earlier));
  return pageHeading(
    jobTitle(job),
    [statusBadge(job.status), ' ', facts.filter(Boolean).join(' · '), link && [' · from ', link]],
    shareButton(visit, job),
    isOwn && editButton(visit, job),
    html('a', { class: 'button', href: formAddress(job) }, 'Edit and run again'),
    isOwn &&
      (end ? deleteButton(job, 'Its results go with it, for good.') : cancelButton(visit, job)),
  );
}

/**
 * @param {Visit} visit
 * @param {Job} job
 */
async function result(visit, job) {
  const trait = chosenTrait(job, visit.query);
  const tab = TABS.find(({ name }) => name === visit.query.get('view')) ?? TABS[0];
  const links = TABS.map(({ name, label }) => {
    const address = () => changed({ view: name, ...NO_ROW });
    const current = name === tab.name && 'page';
    const link = html('a', { id: `tab-${name}`, href: address(), 'aria-current': current }, label);
    // The address has the table's order and filters, which change while the link stands.
    link.onclick = () => (link.href = address());
    return link;
  });
  const content = await tab.show(visit, job, trait);
  // The panel opens after the view is shown, so that the focus ends up in it.
  setTimeout(() => visit.signal.aborted || followRowInAddress(visit, job));
  return html(
    'div',
    { class: 'stack' },
    html(
      'div',
      { class: 'tabs' },
      html('nav', { 'aria-label': 'Parts of the result' }, links),
      traitChooser(job, trait),
    ),
    content,
  );
}

/**
 * @param {Visit} visit
 * @param {Job} job
 */
function body(visit, job) {
  if (job.status === 'succeeded') return result(visit, job);
  if (job.status === 'cancelled')
    return emptyState(
      'This job was cancelled',
      'It has no results. You can edit it and run it again.',
    );
  if (job.status !== 'failed') return progressCard(visit, job);
  return html(
    'div',
    { class: 'stack' },
    failure('The job failed', messageInWords(job.error?.detail ?? '', job.type)),
    warningNotices(job.warnings, job.type),
    job.summary &&
      html('section', { class: 'card' }, summaryTree('What was read until then', job.summary)),
  );
}

/**
 * @param {Visit} visit
 * @param {string} id
 */
export async function jobView(visit, id) {
  const job = await get(`jobs/${id}`, { signal: visit.signal });
  const [earlier, content] = await Promise.all([earlierJob(visit, job), body(visit, job)]);
  return [heading(visit, job, earlier), content];
}
