// Uploads a dataset, and says what the server read in it.

import { imported, upload } from './api.js';
import { asName, buildField, labelled, nameInput, options } from './controls.js';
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
  const select = html(
    'select',
    { name: 'kind', required: true, autofocus: !fixed },
    !fixed && html('option', { value: '' }, 'Choose…'),
    options(
      kinds.map((kind) => [kind, nameInWords(kind)]),
      fixed,
    ),
  );
  const help = html('span', {}, fixed && KIND_HELP[fixed]);
  select.onchange = () => fill(help, KIND_HELP[select.value]);
  return labelled('Kind', select, help);
}

/**
 * The form's names are the API's.
 * @param {Service} service
 * @param {string | null} kind
 */
function fields(service, kind) {
  const files = html('input', {
    type: 'file',
    name: 'file',
    multiple: true,
    required: true,
    autofocus: Boolean(kind),
  });
  const name = nameInput({ name: 'name', required: true });
  // A default value shows only until the user has typed a name.
  files.onchange = () => (name.defaultValue = asName(files.files?.[0]?.name.split('.')[0] ?? ''));
  return [
    kindField(service, kind),
    labelled('Files', files, 'Choose them or drop them here, plain or gzipped.'),
    labelled('Name', name),
    buildField('Genome build', { name: 'build' }).node,
  ];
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
export function openUpload({ service }, kind) {
  /** @type {Dataset | null} */
  let dataset = null;
  const closing = new AbortController();
  const area = html('div', { class: 'stack' });
  const button = html('button', { class: 'primary' }, 'Upload');
  const form = html(
    'form',
    { class: 'stack' },
    fields(service, kind),
    area,
    html('div', { class: 'actions' }, button),
  );
  const dialog = openDialog('Upload a dataset', form);

  const submit = async () => {
    const data = new FormData(form);
    checkSize(data, service);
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
