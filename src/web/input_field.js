// The job form's field for one input: a choice among datasets, a new upload, or a pasted list.

import {
  buildField,
  fieldGroup,
  labelled,
  options,
  ticked,
  tickedIfAny,
  ticks,
} from './controls.js';
import { fill, html } from './dom.js';
import { capitalized } from './format.js';
import { openUpload } from './upload_dialog.js';
import { nameInWords } from './words.js';

/** @import { Analysis } from './analysis.js' */
/** @import { Dataset, Field, Input, Visit } from './types.js' */

/**
 * @typedef {object} FormContext What all inputs of a form share
 * @property {Visit} visit
 * @property {Analysis} analysis
 * @property {Dataset[]} datasets
 * @property {EventTarget} events Sends `upload` when `datasets` has grown
 */

/** @typedef {{ lines: string[], build?: string }} Pasted */

const PASTED = 'pasted list'; // no id has a space

/**
 * @param {FormContext} form
 * @param {Input} input
 * @returns {[string, string][]}
 */
function choicesFor({ visit, datasets }, input) {
  const label = (/** @type {Dataset} */ { owner, name, build }) =>
    (owner === visit.user.name ? name : `${owner}/${name}`) + (build ? ` (${build})` : '');
  return datasets
    .filter(({ kind }) => kind === input.kind)
    .map((dataset) => [dataset.id, label(dataset)]);
}

/**
 * @param {FormContext} form
 * @param {Input} input
 * @param {(id: string) => void} choose
 */
function uploadButton(form, input, choose) {
  const label = `Upload ${nameInWords(input.name, form.analysis)}`;
  const button = html('button', { type: 'button', 'aria-label': label }, 'Upload');
  button.onclick = async () => {
    const dataset = await openUpload(form.visit, input.kind);
    if (!dataset || dataset.status === 'failed') return;
    form.datasets.unshift(dataset);
    form.events.dispatchEvent(new Event('upload'));
    choose(dataset.id);
    button.dispatchEvent(new Event('change', { bubbles: true }));
  };
  return button;
}

/**
 * @param {FormContext} form
 * @param {Input} input
 */
function labelOf({ analysis }, { name, required }) {
  return [
    nameInWords(name, analysis),
    required && html('span', { class: 'aside', 'aria-hidden': 'true' }, ' required'),
  ];
}

/**
 * @param {FormContext} form
 * @param {Input} input
 * @param {string[]} initial
 * @returns {Field}
 */
function severalDatasets(form, input, initial) {
  const list = html('div', { class: 'ticks' });
  const show = (/** @type {string[]} */ chosen) => {
    const choices = choicesFor(form, input);
    fill(
      list,
      choices.length > 0
        ? ticks(choices, chosen)
        : html('span', { class: 'quiet' }, 'None uploaded yet'),
    );
  };
  show(initial);
  form.events.addEventListener('upload', () => show(ticked(list)));
  const button = uploadButton(form, input, (id) => show([...ticked(list), id]));
  const node = fieldGroup(
    labelOf(form, input),
    html('div', { class: 'joined' }, list, button),
    html('p', { class: 'help' }, capitalized(input.help)),
  );
  return { name: input.name, node, value: () => tickedIfAny(list) };
}

/**
 * @param {string} name The input's, in words
 * @param {Input} input
 * @param {Pasted} [earlier]
 */
function pastedList(name, { kind, required }, earlier) {
  const isOfGenes = kind === 'gene_list';
  const examples = isOfGenes ? 'NOD2\nIL23R' : 'chr16:50729867\n1:67240275\nrs2066847';
  const box = html(
    'textarea',
    {
      rows: 6,
      spellcheck: 'false',
      'aria-label': `${name}, one on each line`,
      placeholder: `One on each line, such as\n${examples}`,
    },
    earlier?.lines.join('\n'),
  );
  const build = buildField('Build of these positions', { value: earlier?.build });
  const node = html('div', { class: 'stack' }, box, !isOfGenes && build.node);
  return {
    node,
    show(/** @type {boolean} */ isShown) {
      node.hidden = !isShown;
      box.required = isShown && required;
    },
    value() {
      if (!box.value.trim()) return undefined;
      const lines = box.value.trimEnd().split('\n');
      return { lines, build: build.input.value.trim() || undefined };
    },
  };
}

/**
 * @param {FormContext} form
 * @param {Input} input
 * @param {string} initial
 * @param {Pasted} [pasted]
 * @returns {Field}
 */
function oneDataset(form, input, initial, pasted) {
  const select = html('select', { required: input.required });
  const list = pastedList(nameInWords(input.name, form.analysis), input, pasted);
  const showList = () => list.show(select.value === PASTED);
  const show = (/** @type {string} */ chosen) => {
    fill(
      select,
      html('option', { value: '' }, input.required ? 'Choose…' : 'None'),
      input.inline && options([[PASTED, 'Paste a list']], chosen),
      options(choicesFor(form, input), chosen),
    );
    showList();
  };
  show(initial);
  select.onchange = showList;
  form.events.addEventListener('upload', () => show(select.value));
  const node = labelled(
    labelOf(form, input),
    select,
    capitalized(input.help),
    uploadButton(form, input, show),
  );
  if (input.inline) node.append(list.node);
  return {
    name: input.name,
    node,
    value: () => (select.value === PASTED ? list.value() : select.value || undefined),
  };
}

/**
 * @param {FormContext} form
 * @param {Input} input
 * @param {any} earlier As a job's `inputs` has it, if the form repeats one
 */
export function inputField(form, input, earlier) {
  if (input.several) return severalDatasets(form, input, [earlier ?? []].flat());
  if (typeof earlier === 'string') return oneDataset(form, input, earlier);
  const isUsual = input.required || input.name === form.analysis.mainFields?.[0];
  return oneDataset(
    form,
    input,
    input.inline && (isUsual || earlier) ? PASTED : '',
    earlier?.pasted,
  );
}
