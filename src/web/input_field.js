// The job form's field for one input: a choice among datasets, a new upload, or a pasted list.

import { analysisOf } from './analysis.js';
import { buildField, chooser, fieldGroup, labelled, ticked, ticks } from './controls.js';
import { html } from './dom.js';
import { PASTED } from './draft.js';
import { capitalized } from './format.js';
import { openUpload } from './upload_dialog.js';
import { messageInWords, nameInWords } from './words.js';

/** @import { Choice } from './controls.js' */
/** @import { Form } from './draft.js' */
/** @import { Dataset, Input } from './types.js' */

/**
 * @typedef {object} Asking
 * @property {Form} form
 * @property {Input} input
 * @property {string[]} [oneOf] If it is required: the inputs of which one will do, itself included
 * @property {(dataset: Dataset) => void} onUploaded Called when the draft has the new dataset
 */

/**
 * @param {Asking} asking
 * @returns {Choice[]}
 */
function choicesFor({ form: { visit, datasets }, input }) {
  const label = (/** @type {Dataset} */ { owner, name, build }) =>
    (owner === visit.user.name ? name : `${owner}/${name}`) + (build ? ` (${build})` : '');
  return datasets
    .filter(({ kind }) => kind === input.kind)
    .map((dataset) => [dataset.id, label(dataset)]);
}

/** @param {Asking} asking */
function titleOf({ form, input }) {
  return nameInWords(input.name, analysisOf(form.type.name));
}

/** @param {Asking} asking */
function labelOf(asking) {
  const { form, input, oneOf } = asking;
  const others = (oneOf ?? [])
    .filter((name) => name !== input.name)
    .map((name) => nameInWords(name, analysisOf(form.type.name)));
  const mark = others.length > 0 ? ` required, or ${others.join(' or ')}` : ' required';
  return [titleOf(asking), oneOf && html('span', { class: 'aside', 'aria-hidden': 'true' }, mark)];
}

/** @param {Asking} asking */
function helpOf({ form, input: { name, help } }) {
  const own = analysisOf(form.type.name).inputHelp?.[name];
  return own ?? capitalized(messageInWords(help, form.type.name));
}

/** @param {Asking} asking */
function uploadButton(asking) {
  const { form, input, onUploaded } = asking;
  const { inputs } = form.draft;
  const onclick = async () => {
    const dataset = await openUpload(form.visit, input.kind);
    if (!dataset || dataset.status === 'failed' || form.visit.signal.aborted) return;
    const chosen = [inputs[input.name] ?? [], dataset.id].flat();
    inputs[input.name] = input.several ? [...new Set(chosen)] : dataset.id;
    onUploaded(dataset);
  };
  const label = `Upload ${titleOf(asking)}`;
  return html('button', { id: `upload-${input.name}`, 'aria-label': label, onclick }, 'Upload');
}

/** @param {Asking} asking */
function severalDatasets(asking) {
  const { inputs } = asking.form.draft;
  const { name } = asking.input;
  const choices = choicesFor(asking);
  const list = html(
    'div',
    { class: 'ticks' },
    choices.length > 0
      ? ticks(choices, [inputs[name] ?? []].flat())
      : html('span', { class: 'quiet' }, 'None uploaded yet'),
  );
  list.onchange = () => (inputs[name] = ticked(list));
  return fieldGroup(
    labelOf(asking),
    html('div', { class: 'joined' }, list, uploadButton(asking)),
    html('p', { class: 'help' }, helpOf(asking)),
  );
}

/** @param {Asking} asking */
function pastedList(asking) {
  const { name, kind } = asking.input;
  const list = (asking.form.draft.lists[name] ??= { text: '', build: '' });
  const isOfGenes = kind === 'gene_list';
  const examples = isOfGenes ? 'NOD2\nIL23R' : 'chr16:50729867\n1:67240275\nrs2066847';
  const box = html(
    'textarea',
    {
      id: `list-${name}`,
      rows: 6,
      spellcheck: 'false',
      'aria-label': `${titleOf(asking)}, one on each line`,
      placeholder: `One on each line, such as\n${examples}`,
      oninput: ({ target }) => (list.text = target.value),
    },
    list.text,
  );
  const build = buildField('Build of these positions', {
    id: `build-${name}`,
    value: list.build,
    oninput: ({ target }) => (list.build = target.value),
  });
  return html('div', { class: 'stack' }, box, !isOfGenes && build);
}

/** @param {Asking} asking */
function oneDataset(asking) {
  const { form, input, oneOf } = asking;
  const { inputs } = form.draft;
  const [chosen] = [inputs[input.name]].flat();
  const list = input.inline ? pastedList(asking) : null;
  list?.toggleAttribute('hidden', chosen !== PASTED);
  const select = chooser(
    { id: `input-${input.name}`, required: oneOf?.length === 1 },
    [
      ['', oneOf ? 'Choose…' : 'None'],
      input.inline && [PASTED, 'Paste a list'],
      ...choicesFor(asking),
    ],
    chosen,
    (value) => {
      inputs[input.name] = value;
      list?.toggleAttribute('hidden', value !== PASTED);
    },
  );
  const node = labelled(labelOf(asking), select, helpOf(asking), uploadButton(asking));
  if (list) node.append(list);
  return node;
}

/**
 * It shows what the draft holds, and writes each change to the draft.
 * @param {Asking} asking
 */
export function inputField(asking) {
  return (asking.input.several ? severalDatasets : oneDataset)(asking);
}
