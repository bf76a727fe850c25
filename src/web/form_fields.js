// Lays out the fields of the job form.

import { analysisOf } from './analysis.js';
import { fieldGroup, tick } from './controls.js';
import { fill, html } from './dom.js';
import { inputValue, parameterValue, shapeOf } from './draft.js';
import { inputField } from './input_field.js';
import { parameterField } from './parameter_field.js';
import { referenceField } from './references.js';
import { STARTING_POINTS } from './sources.js';
import { disclosure } from './widgets.js';

/** @import { Form } from './draft.js' */
/** @import { Dataset } from './types.js' */

/** @typedef {{ name: string, node: HTMLElement | null, isUrgent: boolean }} Field */

/**
 * @param {HTMLElement} area A card
 * @param {string} title
 * @param {Field[]} fields One that is urgent is never out of sight.
 * @param {string[] | undefined} mainFields
 */
function fillCard(area, title, fields, mainFields) {
  const first =
    mainFields?.flatMap((name) => fields.filter((each) => each.name === name)) ?? fields;
  const others = fields.filter((field) => !first.includes(field));
  const grid = (/** @type {Field[]} */ some) =>
    html(
      'div',
      { class: 'fields' },
      some.map(({ node }) => node),
    );
  const more = disclosure(`More ${title.toLowerCase()}`, grid(others));
  more.open = area.querySelector('details')?.open || others.some(({ isUrgent }) => isUrgent);
  area.hidden = fields.length === 0;
  fill(area, html('h2', {}, title), grid(first), others.length > 0 && more);
}

/**
 * @param {Form} form
 * @param {() => void} onChosen
 */
function sourceCard({ type, earlier, draft }, onChosen) {
  const { sources = [] } = analysisOf(type.name);
  if (earlier || sources.length < 2) return null;
  const choices = sources.map(({ kind }) =>
    tick(STARTING_POINTS[kind].title, {
      type: 'radio',
      name: 'source',
      checked: kind === draft.source,
      onchange: () => {
        draft.source = kind;
        onChosen();
      },
    }),
  );
  const group = fieldGroup('Start from', html('div', { class: 'switches' }, choices));
  return html('div', { class: 'card' }, group);
}

/**
 * `draw` makes the fields anew from the draft.
 * @param {Form} form
 * @param {(dataset: Dataset) => void} onUploaded
 */
export function formFields(form, onUploaded) {
  const { draft } = form;
  const { mainFields } = analysisOf(form.type.name);
  const [inputCard, settingsCard] = [1, 2].map(() => html('section', { class: 'card' }));
  const drawSettings = () => {
    const fields = shapeOf(form).parameters.map((parameter) => ({
      name: parameter.name,
      node: parameterField(form, parameter),
      isUrgent: parameterValue(form, parameter) !== undefined,
    }));
    fillCard(settingsCard, 'Settings', fields, mainFields);
  };
  const draw = () => {
    const { inputs, needs } = shapeOf(form);
    const fields = inputs.map((input) => {
      const { name } = input;
      const oneOf = needs.find((names) => names.includes(name));
      return {
        name,
        node: inputField({ form, input, oneOf, onUploaded }),
        isUrgent: draft.lost.includes(name) || inputValue(draft, name) !== undefined,
      };
    });
    fillCard(inputCard, 'Inputs', fields, mainFields);
    drawSettings();
  };
  // Some settings offer the columns of a chosen table.
  inputCard.onchange = ({ target }) => target instanceof HTMLSelectElement && drawSettings();
  draw();
  const choices = [sourceCard(form, draw), referenceField(form, shapeOf(form).inputs, draw)];
  const node = html('div', { class: 'stack' }, choices, inputCard, settingsCard);
  return { node, draw };
}
