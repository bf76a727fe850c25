// Saves what the server sends as a file. A plain link would not do, as it carries no token.

import { send } from './api.js';
import { asName } from './controls.js';
import { actionButton } from './dialogs.js';
import { html } from './dom.js';
import { jobTitle } from './words.js';

/** @import { Job, Json } from './types.js' */

const SECONDS_TO_START_SAVING = 60;

/**
 * @param {Job} job
 * @param {string} label
 * @param {string} path Below the job's
 * @param {Json} query
 * @param {string} ending Of the file's name, after the job's and the trait's
 */
export function downloadButton(job, label, path, query, ending) {
  const save = async () => {
    const response = await send('GET', `jobs/${job.id}/${path}`, { query });
    const href = URL.createObjectURL(await response.blob());
    const name = [jobTitle(job), query.trait, ending].filter(Boolean).join('-');
    html('a', { href, download: asName(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 1000 * SECONDS_TO_START_SAVING);
  };
  return actionButton(label, save, {
    class: 'small download',
    'aria-label': `${label}: download ${ending}`,
  });
}
