// Follows a job until it ends.

import { analysisOf } from './analysis.js';
import { orNull, poll } from './api.js';
import { fill, html } from './dom.js';
import { durationText, keyInWords } from './format.js';
import { failInto } from './widgets.js';

/** @import { Job, Visit } from './types.js' */

/** @param {Job} job */
export function percentDone({ progress }) {
  return `${Math.floor(100 * progress)}%`;
}

/** @param {Job} job */
function stateText(job) {
  if (job.status === 'queued') return `Waiting, at place ${job.queue_position} in the queue`;
  if (job.phase === 'ended') return 'Saving the result';
  const left = job.seconds_left !== null && `${durationText(job.seconds_left)} left`;
  return [percentDone(job), job.phase && keyInWords(job.phase), left].filter(Boolean).join(' · ');
}

/**
 * Loads the view again when the job's status changes, or the job is gone.
 * @param {Visit} visit
 * @param {Job} job
 */
export function progressCard({ signal, refresh }, job) {
  const bar = html('progress', { 'aria-label': 'Progress' });
  const state = html('div');
  const note = analysisOf(job.type).progressNote?.(job.parameters);
  const onTrouble = () => fill(state, 'The server does not answer. Trying again…');
  const follow = async () => {
    for (let now = job; now?.status === job.status;) {
      if (now.status === 'running') bar.value = now.progress;
      fill(state, stateText(now));
      now = await orNull(poll(`jobs/${job.id}`, { query: { wait: 1 }, signal }, onTrouble));
    }
    // Loading the view again would close a dialog that the user has open.
    const dialog = document.querySelector('dialog');
    if (dialog) dialog.addEventListener('close', refresh, { signal });
    else refresh();
  };
  follow().catch(failInto(state, 'The job cannot be followed'));
  return html(
    'section',
    { class: 'card' },
    state,
    bar,
    note && html('p', { class: 'help' }, note),
    html(
      'p',
      { class: 'help' },
      'You can close this page. The job goes on, and its result will be at this address.',
    ),
  );
}
