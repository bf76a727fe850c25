// Saves files. A plain link would not do, as it carries no token.

import { send } from './api.js';
import { csvText } from './csv.js';
import { actionButton } from './dialogs.js';
import { html } from './dom.js';
import { jobTitle } from './words.js';

/** @import { Job, Json, Row } from './types.js' */

const SECONDS_TO_START_SAVING = 60;
const MOST_CHARACTERS_OF_A_NAME = 25; // so that three, in any script, fit a file's name

export const TEXT_FORMATS = { tsv: 'TSV', csv: 'CSV for spreadsheets' };

/**
 * @param {Blob} content
 * @param {string} name The browser replaces what its system does not allow.
 */
function save(content, name) {
  const href = URL.createObjectURL(content);
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 1000 * SECONDS_TO_START_SAVING);
}

/**
 * @param {string} label
 * @param {string} file
 * @param {() => Promise<void>} work
 */
function button(label, file, work) {
  const attributes = { class: 'small download', 'aria-label': `${label}: download ${file}` };
  return actionButton(label, work, attributes);
}

/**
 * For a file that the server makes and names.
 * @param {Job} job
 * @param {string} label
 * @param {string} path Below the job's
 * @param {() => Json} query Asked at the click
 */
export function downloadButton(job, label, path, query) {
  const file = path.replace(/.*\//, '');
  return button(label, file, async () => {
    const response = await send('GET', `jobs/${job.id}/${path}`, { query: query() });
    const [, name] = /UTF-8''([^;]+)/.exec(response.headers.get('Content-Disposition') ?? '') ?? [];
    save(await response.blob(), name ? decodeURIComponent(name) : file);
  });
}

/**
 * For rows that the page already has.
 * @param {Job} job
 * @param {string[]} subject Follows the job's name in the file's
 * @param {Row[]} rows
 */
export function rowDownload(job, subject, rows) {
  const stem = [jobTitle(job), ...subject]
    .map((part) => [...part].slice(0, MOST_CHARACTERS_OF_A_NAME).join(''))
    .join('-');
  const work = async () => save(new Blob([csvText(rows)], { type: 'text/csv' }), `${stem}.csv`);
  return html('div', { class: 'actions' }, button(TEXT_FORMATS.csv, subject.join(' '), work));
}
