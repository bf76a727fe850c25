// Uploads a dataset, and says what the server read in it.

import { get, imported, upload } from './api.js';
import { buildField, choicesOf, chooser, labelled, nameInput } from './controls.js';
import { openDialog, whileBusy } from './dialogs.js';
import { fill, html } from './dom.js';
import { bytesText } from './format.js';
import { importOutcome } from './summary.js';
import { failInto } from './widgets.js';
import { KIND_HELP, nameInWords } from './words.js';

/** @import { Dataset, Service, Visit } from './types.js' */

/**
 * @param {Service} service
 * @param {string | null} fixed
 */
function kindField(service, fixed) {
  const kinds = fixed ? [fixed] : service.dataset_kinds;
  const help = html('span', {}, fixed && KIND_HELP[fixed]);
  const select = chooser(
    { name: 'kind', required: true, autofocus: !fixed },
    [!fixed && ['', 'Choose…'], ...choicesOf(kinds, nameInWords)],
    fixed,
    (kind) => fill(help, KIND_HELP[kind]),
  );
  return labelled('Kind', select, help);
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
async function isTaken({ user, signal }, name) {
  const query = { name: name.trim().normalize(), owner: user.name };
  /** @type {{ datasets: Dataset[] }} */
  const { datasets } = await get('datasets', { query, signal });
  return datasets.some(({ status }) => status !== 'failed');
}

/**
 * The first that is free of "cross", "cross.pheno", "cross.pheno (2)" and so on.
 * @param {Visit} visit
 * @param {string} file
 */
async function suggestedName(visit, file) {
  const stem = file.replace(/(?<=.)\.[a-z]\w*(\.(gz|bgz|zst))?$/i, '');
  for (let tries = 0; ; tries++) {
    const name = [stem, file][tries] ?? `${file} (${tries})`;
    if (!(await isTaken(visit, name))) return name;
  }
}

/**
 * The fields' names are the API's. `settleName` refuses a taken name, which the server would do
 * only after the whole upload.
 * @param {Visit} visit
 * @param {string | null} kind
 */
function uploadFields(visit, kind) {
  const files = html('input', {
    type: 'file',
    name: 'file',
    multiple: true,
    required: true,
    autofocus: Boolean(kind),
  });
  const name = nameInput(visit.service, { name: 'name' });
  const suggest = async () => {
    const [file] = files.files ?? [];
    const suggestion = file ? await suggestedName(visit, file.name) : '';
    if (file === files.files?.[0]) name.placeholder = suggestion;
    return suggestion;
  };
  files.onchange = () => suggest().catch(() => (name.placeholder = ''));
  const settleName = async () => {
    const typed = name.value.trim();
    if (typed.includes('/')) throw new Error('A dataset’s name cannot hold a slash.');
    if (typed && (await isTaken(visit, typed)))
      throw new Error(`You already have a dataset named “${typed}”. Give this one another name.`);
    return typed || suggest();
  };
  const nodes = [
    kindField(visit.service, kind),
    labelled('Files', files, 'Choose them or drop them here, plain or gzipped.'),
    labelled('Name (optional)', name),
    buildField('Genome build', { name: 'build' }),
  ];
  return { nodes, settleName };
}

/**
 * A browser shows an early refusal of an upload as a broken connection, so this comes first.
 * @param {FormData} form
 * @param {Service} service
 */
function checkSize(form, { limits }) {
  const size = form.getAll('file').reduce((sum, file) => sum + /** @type {File} */ (file).size, 0);
  const most = 1e6 * limits.upload_mb;
  if (size > most)
    throw new Error(
      `the files have ${bytesText(size)}, and this server takes ${bytesText(most)} at most`,
    );
}

/**
 * @param {FormData} form
 * @param {Element} area Shows the progress
 * @param {AbortSignal} signal
 */
async function sendWithProgress(form, area, signal) {
  const bar = html('progress', { 'aria-label': 'Upload', value: 0 });
  const text = html('p', { class: 'help' }, 'Sending…');
  fill(area, bar, text);
  const onProgress = (/** @type {number} */ sent, /** @type {number} */ total) => {
    bar.value = sent / total;
    fill(text, `Sent ${bytesText(sent)} of ${bytesText(total)}. Closing this stops the upload.`);
  };
  const holdBack = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener('beforeunload', holdBack);
  const dataset = await upload(form, onProgress, signal).finally(() =>
    removeEventListener('beforeunload', holdBack),
  );
  bar.removeAttribute('value');
  fill(text, 'The server is reading the files. It goes on if you close this.');
  return dataset;
}

/**
 * @param {Visit} visit
 * @param {string | null} kind If it is already known
 * @returns {Promise<Dataset | null>} On closing: the last that reached the server, in any state
 */
export function openUpload(visit, kind) {
  /** @type {Dataset | null} */
  let dataset = null;
  const closing = new AbortController();
  const area = html('div', { class: 'stack' });
  const button = html('button', { class: 'primary' }, 'Upload');
  const fields = uploadFields(visit, kind);
  const form = html(
    'form',
    { class: 'stack' },
    fields.nodes,
    area,
    html('div', { class: 'actions' }, button),
  );
  const dialog = openDialog('Upload a dataset', form);

  const submit = async () => {
    const data = new FormData(form);
    checkSize(data, visit.service);
    data.set('name', await fields.settleName());
    closing.signal.throwIfAborted();
    dataset = await sendWithProgress(data, area, closing.signal);
    dataset = await imported(dataset, closing.signal);
    if (dataset.status === 'failed') return fill(area, importOutcome(dataset));
    const done = html('button', { class: 'primary', onclick: () => dialog.close() }, 'Done');
    form.replaceWith(importOutcome(dataset), html('div', { class: 'actions' }, done));
    done.focus();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    whileBusy(button, submit).catch(failInto(area, 'The upload failed'));
  };
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      closing.abort();
      resolve(dataset);
    });
  });
}
