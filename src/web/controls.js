// Labelled form controls.

import { html, newId } from './dom.js';

/** @import { Attributes, Content } from './dom.js' */

const TYPING_PAUSE_MS = 200;

/**
 * @param {Content} label
 * @param {HTMLElement} control
 * @param {Content} [help]
 * @param {Content} [beside] What stands next to the control
 */
export function labelled(label, control, help, beside) {
  control.id ||= newId();
  const hint = help ? html('p', { class: 'help', id: `${control.id}-help` }, help) : null;
  if (hint) control.setAttribute('aria-describedby', hint.id);
  return html(
    'div',
    { class: 'field' },
    html('label', { for: control.id }, label),
    beside ? html('div', { class: 'joined' }, control, beside) : control,
    hint,
  );
}

/**
 * @param {Content} legend
 * @param {Content[]} content
 */
export function fieldGroup(legend, ...content) {
  return html('fieldset', { class: 'field' }, html('legend', {}, legend), ...content);
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string | null | undefined} chosen
 */
export function options(choices, chosen) {
  return choices.map(([value, label]) =>
    html('option', { value, selected: value === chosen }, label),
  );
}

/**
 * A check box, or a radio button if `attributes` says so.
 * @param {Content} label
 * @param {Attributes} attributes
 */
export function tick(label, attributes) {
  return html(
    'label',
    { class: 'tick' },
    html('input', { type: 'checkbox', ...attributes }),
    html('span', {}, label),
  );
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string[]} chosen
 */
export function ticks(choices, chosen) {
  return choices.map(([value, label]) => tick(label, { value, checked: chosen.includes(value) }));
}

/**
 * The values of what is ticked within `area`.
 * @param {Element} area
 */
export function ticked(area) {
  return [...area.querySelectorAll('input')]
    .filter((input) => input.checked)
    .map((input) => input.value);
}

/** @param {Element} area */
export function tickedIfAny(area) {
  const values = ticked(area);
  return values.length > 0 ? values : undefined;
}

/**
 * @param {string | null} value
 * @param {string} placeholder
 * @param {(search: string | null) => void} onSearch Called when the typing pauses
 */
export function searchField(value, placeholder, onSearch) {
  const input = html('input', { type: 'search', value, placeholder });
  const search = () => input.isConnected && onSearch(input.value.trim() || null);
  let timer = 0;
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  };
  return labelled('Search', input);
}

/**
 * For the name of a job or a dataset. Characters that the server would refuse are replaced.
 * @param {Attributes} attributes
 */
export function nameInput(attributes) {
  const input = html('input', {
    type: 'text',
    maxlength: 128,
    spellcheck: 'false',
    autocomplete: 'off',
    ...attributes,
  });
  input.addEventListener('change', () => (input.value = asName(input.value)));
  return input;
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 */
export function buildField(label, attributes) {
  const input = html('input', { type: 'text', placeholder: 'Such as GRCh38', ...attributes });
  const help = 'With it, a job can refuse inputs whose positions are on different builds.';
  return { input, node: labelled(`${label} (optional)`, input, help) };
}

/** @param {string} text */
export function asName(text) {
  return text
    .trim()
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.-]+/g, '-');
}
