// The job form's choice of a published reference, which fills the fields of its inputs.

import { chooser, labelled } from './controls.js';
import { html } from './dom.js';

/** @import { Choice } from './controls.js' */
/** @import { Form } from './draft.js' */
/** @import { Input, Json, Reference } from './types.js' */

/** @param {Form} form */
function chosenReference({ references, draft }) {
  return references.find(({ name }) => name === draft.reference);
}

/**
 * @param {unknown} value What a draft or a request has for the input
 * @param {Reference | undefined} reference
 * @param {string} input
 */
function isFrom(value, reference, input) {
  return reference?.inputs[input] !== undefined && `${value}` === reference.inputs[input].dataset;
}

/**
 * What the user has chosen for an input stays.
 * @param {Form} form
 * @param {string} name
 */
function choose(form, name) {
  const { type, draft, datasets } = form;
  const before = chosenReference(form);
  draft.reference = name;
  for (const { name: input, several } of type.inputs) {
    if (draft.inputs[input]?.length && !isFrom(draft.inputs[input], before, input)) continue;
    const id = datasets.find(({ id }) => isFrom(id, chosenReference(form), input))?.id;
    draft.inputs[input] = several && id ? [id] : id;
  }
}

/** @param {Reference} reference */
export function referenceTitle({ name, species, build, ancestry }) {
  return `${name}: ${[species, build, ancestry].filter(Boolean).join(', ')}`;
}

/**
 * Nothing where the server has no reference for any of the form's inputs.
 * @param {Form} form
 * @param {Input[]} inputs
 * @param {() => void} onChosen
 */
export function referenceField(form, inputs, onChosen) {
  const useful = form.references.filter((each) => inputs.some(({ name }) => name in each.inputs));
  if (useful.length === 0) return null;
  /** @type {Choice[]} */
  const choices = useful.map((each) => [each.name, referenceTitle(each)]);
  const select = chooser(
    { id: 'reference' },
    [['', 'None'], ...choices],
    form.draft.reference,
    (name) => {
      choose(form, name);
      onChosen();
    },
  );
  const help = 'Fills the inputs below. Choose your species, genome build and ancestry.';
  return html('div', { class: 'card' }, labelled('Reference', select, help));
}

/**
 * The request that leaves the reference's own datasets to it, so that the job records their
 * credits. A field that the user has emptied stays empty.
 * @template {{ inputs: Json }} Request
 * @param {Form} form
 * @param {Request} request
 * @returns {Request & { reference?: string }}
 */
export function withReference(form, request) {
  const reference = chosenReference(form);
  if (!reference) return request;
  const inputs = Object.entries(request.inputs)
    .filter(([name, value]) => !isFrom(value, reference, name) || form.earlier?.inputs[name])
    .map(([name, value]) => [name, value ?? null]);
  return { ...request, reference: reference.name, inputs: Object.fromEntries(inputs) };
}
