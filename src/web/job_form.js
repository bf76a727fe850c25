// The form for a new job. Its fields come from the server's tables of inputs and parameters.

import { addressOf, amend, go } from './address.js';
import { analysisOf } from './analysis.js';
import { get, getAll, imported, isPassing, orNull, post, Problem } from './api.js';
import { labelled, nameInput } from './controls.js';
import { whileBusy } from './dialogs.js';
import { fill, html } from './dom.js';
import {
  dropLostDatasets,
  firstDraft,
  inputValue,
  missingInputs,
  requestOf,
  shapeOf,
} from './draft.js';
import { estimatePanel } from './estimate.js';
import { formFields } from './form_fields.js';
import { suggestedName } from './job_name.js';
import { withReference } from './references.js';
import { keep, kept, randomKey } from './session.js';
import { card, failInto, failure, notice, pageHeading } from './widgets.js';
import { jobTitle, messageInWords, nameInWords, nounOf } from './words.js';

/** @import { Form } from './draft.js' */
/** @import { Dataset, Visit } from './types.js' */

/**
 * Where the tab keeps the draft.
 * @param {Omit<Form, 'draft'>} form
 */
function placeOf({ type, visit }) {
  return `${type.name}?${visit.query}`;
}

/**
 * Moves the form to the address of its source, so that each link of the first page still opens
 * what it says.
 * @param {Form} form
 */
function followSource(form) {
  const { source = '' } = form.draft;
  const { query } = form.visit;
  if (!query.has('source') || query.get('source') === source) return;
  keep(placeOf(form), null);
  query.set('source', source);
  amend({ source });
}

/**
 * @param {Visit} visit
 * @param {string} typeName
 * @returns {Promise<Form>}
 */
async function openForm(visit, typeName) {
  const { service, query, signal } = visit;
  const type = service.job_types.find(({ name }) => name === typeName);
  if (!type) throw new Problem(404);
  const { follows } = analysisOf(typeName);
  const followed = follows && query.get(follows.input);
  const asked = followed ? get(`jobs/${encodeURIComponent(followed)}`, { signal }) : null;
  const [earlier, all, { references }] = await Promise.all([
    asked && query.has('from') ? orNull(asked) : asked, // a job can be repeated without it
    getAll('datasets', 'datasets', { query: { limit: service.limits.page_records }, signal }),
    get('references', { signal }),
  ]);
  const datasets = all.filter(({ status }) => status !== 'failed');
  const parts = { visit, type, earlier, datasets, references };
  const form = { ...parts, draft: kept(placeOf(parts)) ?? (await firstDraft(parts)) };
  dropLostDatasets(form);
  return form;
}

/**
 * A job that is repeated without one of its inputs would be another analysis.
 * @param {Form} form
 */
function lostNotice(form) {
  const { type, draft } = form;
  const lost = shapeOf(form)
    .inputs.filter(({ name }) => draft.lost.includes(name))
    .filter(({ name, several }) => several || !inputValue(draft, name))
    .map(({ name }) => nameInWords(name, analysisOf(type.name)));
  const cause = 'They have been deleted or could not be read, or they are not shared with you.';
  return lost.length > 0 && notice('warning', `Give these again: ${lost.join(', ')}`, cause);
}

/**
 * Why the server cannot be asked about the form yet, if so.
 * @param {Form} form
 */
function obstacleOf(form) {
  const missing = missingInputs(form);
  if (missing.length > 0) return `Still needed: ${missing.join('; ')}.`;
  const chosen = Object.values(requestOf(form).inputs).flat();
  const unread = form.datasets.find(({ id, status }) => status !== 'ready' && chosen.includes(id));
  return unread && `The server is still reading ${unread.name}. You need not wait for it.`;
}

/**
 * @param {Form} form
 * @param {Element} area For a refusal
 */
async function submit(form, area) {
  const { type, draft, visit } = form;
  const missing = missingInputs(form);
  if (missing.length > 0) return fill(area, failure('An input is missing', missing.join('; ')));
  const headers = { 'Idempotency-Key': (draft.key ??= randomKey()) };
  const request = requestOf(form);
  const name = draft.name.trim() || suggestedName(form, request) || undefined;
  const body = { ...withReference(form, request), name };
  keep(placeOf(form), draft);
  try {
    const job = await post('jobs', { body, headers });
    keep(placeOf(form), null);
    if (!visit.signal.aborted) go(addressOf(`jobs/${job.id}`));
  } catch (error) {
    const advice = 'The server did not answer. Press the button again: that starts no second job.';
    fill(
      area,
      isPassing(error)
        ? notice('warning', 'The job may have been started', advice)
        : failure(
            'The job was not accepted',
            messageInWords(/** @type {Error} */ (error).message, type.name),
          ),
    );
  }
}

/** @param {Form} form */
function heading(form) {
  const { visit, type, earlier } = form;
  const onclick = () => {
    keep(placeOf(form), null);
    visit.refresh();
  };
  const link = earlier && html('a', { href: addressOf(`jobs/${earlier.id}`) }, jobTitle(earlier));
  return pageHeading(
    `New ${nounOf(type.name).toLowerCase()}`,
    [`${type.help}.`, link && [' All other inputs and settings are those of ', link, '.']],
    html('button', { id: 'reset', onclick }, 'Reset the form'),
  );
}

/**
 * @param {Visit} visit
 * @param {string} typeName
 */
export async function jobForm(visit, typeName) {
  const form = await openForm(visit, typeName);
  const { draft } = form;
  const [losses, imports, refusal] = [1, 2, 3].map(() => html('div', { class: 'stack' }));
  const estimate = estimatePanel(
    visit,
    typeName,
    () => obstacleOf(form) ?? withReference(form, requestOf(form)),
  );
  const name = nameInput(visit.service, {
    value: draft.name,
    oninput: ({ target }) => (draft.name = target.value),
  });
  const update = () => {
    name.placeholder = suggestedName(form, requestOf(form));
    fill(losses, lostNotice(form));
    estimate.update();
  };
  let saved = '';
  const save = () => {
    if (JSON.stringify({ ...draft, key: undefined }) === saved) return;
    delete draft.key;
    saved = JSON.stringify(draft);
    followSource(form);
    keep(placeOf(form), draft);
    fill(refusal);
    update();
  };

  /** Puts the dataset among the form's as it is now, and again when its import has ended. */
  const take = (/** @type {Dataset} */ dataset) => {
    form.datasets = form.datasets.filter(({ id }) => id !== dataset.id);
    if (dataset.status !== 'failed') form.datasets.unshift(dataset);
    else fill(imports, failure(`${dataset.name} could not be read`, dataset.error?.detail));
    dropLostDatasets(form);
    fields.draw();
    save();
    update();
    follow(dataset);
  };
  const follow = (/** @type {Dataset} */ dataset) =>
    dataset.status === 'importing' &&
    imported(dataset, visit.signal).then(take, failInto(imports, 'An import cannot be followed'));
  const fields = formFields(form, take);
  saved = JSON.stringify({ ...draft, key: undefined });
  form.datasets.forEach(follow);
  update();

  const button = html('button', { class: 'primary' }, `Run the ${nounOf(typeName).toLowerCase()}`);
  button.onclick = () => whileBusy(button, () => submit(form, refusal));
  return [
    heading(form),
    losses,
    imports,
    // In a <form>, Enter in any field would start the job.
    html(
      'div',
      { class: 'job-form', oninput: save, onchange: save },
      fields.node,
      card('Check and run', estimate.nodes, labelled('Name (optional)', name), refusal, button),
    ),
  ];
}
