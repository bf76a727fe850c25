// The job form's field for one parameter, made from the server's description of it.

import { analysisOf } from './analysis.js';
import { choicesOf, chooser, fieldGroup, labelled, tick, ticked, ticks } from './controls.js';
import { html } from './dom.js';
import { parameterValue } from './draft.js';
import { capitalized } from './format.js';
import { messageInWords, nameInWords } from './words.js';

/** @import { Content } from './dom.js' */
/** @import { Form } from './draft.js' */
/** @import { Parameter } from './types.js' */

/**
 * @typedef {object} Setting
 * @property {Form} form
 * @property {Parameter} parameter
 * @property {string} id
 * @property {string} label
 * @property {Content} help
 * @property {any} held By the draft
 * @property {(value: string | string[] | boolean) => void} hold
 */

/** @param {Setting} setting */
function flagField({ parameter, id, label, help, held, hold }) {
  const checked = held ?? parameter.default;
  const box = tick(label, { id, checked, onchange: ({ target }) => hold(target.checked) });
  return html('div', { class: 'field' }, box, html('p', { class: 'help' }, help));
}

/**
 * A flag whose default depends on the inputs has three states.
 * @param {Setting} setting
 */
function choiceField({ form, parameter, id, label, help, held, hold }) {
  const { type, choices = ['true', 'false'], default: usual } = parameter;
  const labelOf = (/** @type {string} */ choice) => nameInWords(choice, analysisOf(form.type.name));
  const select = chooser(
    { id },
    [usual === null && ['', 'Automatic'], ...choicesOf(choices, labelOf)],
    String(held ?? usual),
    (value) => hold(type === 'flag' && value ? value === 'true' : value),
  );
  return labelled(label, select, help);
}

/**
 * Numbers are typed as text too: a browser's number box makes 5 of `0,05` without a word.
 * @param {Setting} setting
 */
function typedField({ parameter, id, label, help, held, hold }) {
  const input = html('input', {
    id,
    type: 'text',
    spellcheck: 'false',
    value: [held ?? []].flat().join(', '),
    placeholder: parameter.default ?? (parameter.type === 'list' ? 'With commas between' : null),
    oninput: ({ target }) => hold(target.value),
  });
  return labelled(label, input, help);
}

/**
 * For a list of a table's columns, which are offered once the table is chosen. If its summary does
 * not name them all, the user types them instead. A ticked column that the table lacks stays
 * ticked, since no tick at all would mean every column.
 * @param {Setting} setting
 * @param {string} input The table's
 */
function columnsField(setting, input) {
  const { form, parameter, label, help, hold } = setting;
  const table = form.datasets.find(({ id }) => id === form.draft.inputs[input]);
  if (!table) return null;
  const columns = Object.keys(table.summary?.by_column ?? {});
  if (columns.length !== table.summary?.columns || table.summary.columns_may_be_samples)
    return html('div', { class: 'columns' }, typedField(setting));
  /** @type {string[]} */
  const chosen = parameterValue(form, parameter) ?? [];
  const choices = choicesOf([...new Set([...columns, ...chosen])], (name) =>
    columns.includes(name) ? name : `${name} (not in this table)`,
  );
  const list = html('div', { class: 'ticks' }, ticks(choices, chosen));
  list.onchange = () => hold(ticked(list));
  const group = fieldGroup(label, list, html('p', { class: 'help' }, help));
  return html('div', { class: 'columns' }, group);
}

/**
 * It shows what the draft holds, and writes each change to the draft.
 * @param {Form} form
 * @param {Parameter} parameter
 */
export function parameterField(form, parameter) {
  const { name, type, help } = parameter;
  const analysis = analysisOf(form.type.name);
  /** @type {Setting} */
  const setting = {
    form,
    parameter,
    id: `parameter-${name}`,
    label: nameInWords(name, analysis),
    // The manual uses the name as it is.
    help: [
      `${capitalized(messageInWords(help, form.type.name, parameter.choices))}. `,
      html('code', {}, name),
    ],
    held: form.draft.parameters[name],
    hold: (value) => (form.draft.parameters[name] = value),
  };
  const table = analysis.columnSources?.[name];
  if (table) return columnsField(setting, table);
  if (type === 'flag' && parameter.default !== null) return flagField(setting);
  return type === 'flag' || type === 'choice' ? choiceField(setting) : typedField(setting);
}
